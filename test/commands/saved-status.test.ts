// A status that is saved in the checkout is not part of the repository.
import { diff, promote, status, why } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { listOf } from '../support/argo-stand-in';
import { json } from '../support/cli';
import { folder, write } from '../support/files';
import { commit } from '../support/git';
import { application } from '../support/manifests';
import { runningSet } from '../support/releases';

const live = (...names) => listOf(names.map((name) => ({ ...JSON.parse(application(name)), status: {} })));

test('status, why and both sides of a report leave it out', () => {
  const cwd = commit(folder({ 'web.yaml': application('web'), 'live/s.json': live('web', 'gone') }));
  write(cwd, { 'live/s.json': live('web', 'other-team') });
  expect(diff({ cwd, base: 'HEAD' }).verdict).toBe('changes');

  expect(status({ cwd, status: 'live/s.json' }).units.map(({ name }) => name)).toEqual(['web']);
  const outside = write(folder(), { 's.json': live('web', 'other-team') });
  const clean = folder({ 'web.yaml': application('web') });
  expect(why({ cwd, name: 'web', status: 'live/s.json' })).toEqual(
    why({ cwd: clean, name: 'web', status: `${outside}/s.json` }),
  );
  expect(json(`${cwd}/live`, 'report', '..', '--base', 'HEAD', '--status', 's.json')).toMatchObject({
    verdict: 'none',
    findings: 0,
  });
});

test.each(['status.json', 'src/status.json'])('promote leaves out %s, also when it runs synth', (file) => {
  const project = runningSet({ dev: {}, qa: {}, prod: {} }).release('2.0.0');
  project.argo.settle();
  project.write({ [file]: listOf(project.argo.items()) });
  const { moves, findings } = project.run(promote, { status: file });
  expect(moves.map(({ step }) => step)).toEqual(['qa']);
  expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(project.stored().filter(([path]) => path.endsWith('status.json'))).toEqual([]);
});
