import { describe, expect, test } from 'vitest';
import { run, waves } from '../support/cli';
import { filesIn, folder } from '../support/files';
import { BIN } from '../support/paths';
import { program } from '../support/synth';

describe('under waves synth, an error that a construct throws', () => {
  const misplacedBundle = "new w.FleetBundle(app, 'web', { helm });";

  test('can be caught', () => {
    const root = folder(program(`try { ${misplacedBundle} } catch (error) { console.log('caught', error.message); }`));
    expect(waves(root, 'synth')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^caught main.js:2.*inside a FleetRepo/),
    });
  });

  test.each([
    ['at once', (body) => body],
    ['in a promise', (body) => `Promise.resolve().then(() => { ${body} });`],
  ])('runs `finally` blocks, and is shown without a stack trace, when it is thrown %s', (_, wrap) => {
    const root = folder(program(wrap(`try { ${misplacedBundle} } finally { console.log('tidied'); }`)));
    expect(waves(root, 'synth')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(
        /^tidied\nwaves: main.js:2:\d+: FleetBundle web must be inside a FleetRepo[^\n]*\n$/,
      ),
    });
    expect(Object.keys(filesIn(root))).toEqual(['cdk8s.yaml', 'main.js']);
  });

  test('from a failed check in app.synth() also runs `finally` blocks', () => {
    const root = folder(
      program(
        "new w.Application(new k.Chart(app, 'apps'), 'web', {});\ntry { app.synth(); } finally { console.log('tidied'); }",
      ),
    );
    expect(waves(root, 'synth')).toMatchObject({
      status: 1,
      stderr: 'tidied\n',
      stdout: expect.stringContaining('has no source'),
    });
  });
});

test("the app keeps the user's NODE_OPTIONS, which come last and so win", () => {
  const root = folder(program('console.log(process.env.NODE_OPTIONS);'));
  const { stderr } = run(root, process.execPath, [BIN, 'synth'], { env: { NODE_OPTIONS: '--v8-pool-size=3' } });
  expect(stderr).toMatch(/^--v8-pool-size=[1-4] --v8-pool-size=3\n/);
});
