import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, Chart } from 'cdk8s';
import { Application, AppOfApps, FleetBundle, FleetRepo, GitOpsApp } from 'cdk8s-waves';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { run, waves, wavesWithMode } from '../support/cli';
import { filesIn, folder, withoutState, write } from '../support/files';
import { helm, repoURL, source } from '../support/manifests';
import { BIN } from '../support/paths';
import { program } from '../support/synth';

const SYNTH = ['synth', '--from', 'src'];
const FOREIGN = { 'dist/notes/mine.txt': 'mine' };
const config = (name, value) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: { v: ${value} }\n`;
const outputOf = (root) => filesIn(join(root, 'dist'));

/** A project whose output is `before`, and becomes `after` with the next synth. */
let project = {};
let before = {};
let after = {};
/** The file system calls of that synth. */
let calls = [];

const synthWithFault = (root, env) =>
  run(root, process.execPath, ['--require', join(__dirname, '../support/fs-faults.cjs'), BIN, ...SYNTH], { env });

function start(root, ...args) {
  const env = { ...process.env, TMPDIR: folder() };
  const child = spawn(process.execPath, [BIN, ...args], { cwd: root, env, detached: true, stdio: 'ignore' });
  return { child, status: once(child, 'exit').then(([status]) => status) };
}

beforeAll(() => {
  const first = folder({ 'src/a.yaml': config('a', 'old'), 'src/b.yaml': config('b', 'old') });
  expect(waves(first, ...SYNTH).status).toBe(0);
  const { 'src/b.yaml': _, ...kept } = filesIn(write(first, FOREIGN));
  project = { ...kept, 'src/a.yaml': config('a', 'new'), 'src/c.yaml': config('c', 'new') };
  const [second, log] = [folder(project), join(folder(), 'log')];
  expect(synthWithFault(second, { FAULT_LOG: log }).status).toBe(0);
  [before, after] = [outputOf(first), outputOf(second)];
  calls = readFileSync(log, 'utf8').trim().split('\n');
  expect(withoutState(Object.keys(after))).toEqual(['a.yaml', 'c.yaml', 'notes/mine.txt']);
});

const betweenRenames = () => ({ FAULT: 'SIGKILL', FAULT_AT: `${calls.indexOf('renameSync') + 2}` });

describe('a killed synth', () => {
  test('leaves complete output at every step, and the next synth finishes and cleans up', () => {
    const states = calls.map((_, index) => {
      const root = folder(project);
      expect(synthWithFault(root, { FAULT: 'SIGKILL', FAULT_AT: `${index + 1}` }).status).toBe(null);
      const isAside = !existsSync(join(root, 'dist'));
      const found = filesIn(join(root, isAside ? '.dist.waves-tmp/old' : 'dist'));
      expect(isAside ? [before] : [before, after]).toContainEqual(found);
      expect(waves(root, ...SYNTH).status).toBe(0);
      expect(outputOf(root)).toEqual(after);
      expect(readdirSync(root)).toEqual(['dist', 'src']);
      if (isAside) return 'aside';
      return 'c.yaml' in found ? 'new' : 'old';
    });
    expect(states.join(' ')).toMatch(/^(old )+aside( new)+$/);
  });

  test('between the renames is undone even by a synth that fails', () => {
    const root = folder(project);
    synthWithFault(root, betweenRenames());
    expect(existsSync(join(root, 'dist'))).toBe(false);
    expect(waves(root, 'synth', '--from', 'missing').status).toBe(2);
    expect(outputOf(root)).toEqual(before);
  });

  test('between the renames keeps untracked files when the output is checked out again', () => {
    const root = folder(project);
    synthWithFault(root, betweenRenames());
    const { 'notes/mine.txt': _, ...tracked } = before;
    write(join(root, 'dist'), tracked);
    expect(waves(root, ...SYNTH)).toMatchObject({ status: 2, stderr: expect.stringContaining('.dist.waves-tmp/old') });
    expect(filesIn(join(root, '.dist.waves-tmp/old'))).toEqual(before);
  });

  test.each(['SIGINT', 'SIGTERM'])('by %s between the renames finishes the swap', (FAULT) => {
    const root = folder(project);
    synthWithFault(root, { ...betweenRenames(), FAULT });
    expect(outputOf(root)).toEqual(after);
  });

  test('at a random moment while it runs an app leaves complete output', async () => {
    const app = (name) => program(`new w.Application(new w.AppOfApps(app, 'root'), '${name}', { source });`);
    const model = folder({ ...app('a'), ...FOREIGN });
    expect(waves(model, 'synth').status).toBe(0);
    const [files, old, began] = [filesIn(write(model, app('b'))), outputOf(model), performance.now()];
    expect(waves(model, 'synth').status).toBe(0);
    const duration = performance.now() - began;
    for (const percent of fc.sample(fc.noBias(fc.integer({ min: 30, max: 105 })), { seed: 7, numRuns: 4 })) {
      const root = folder(files);
      const { child, status } = start(root, 'synth');
      const timer = setTimeout(() => process.kill(-child.pid, 'SIGKILL'), (duration * percent) / 100);
      await status;
      clearTimeout(timer);
      const place = existsSync(join(root, 'dist')) ? 'dist' : '.dist.waves-tmp/old';
      expect([old, outputOf(model)]).toContainEqual(filesIn(join(root, place)));
    }
  });
});

test('a disk that becomes full at any write leaves the output unchanged', () => {
  const writes = [...calls.keys()].filter((index) => /^(mkdir|writeFile|link|cp)Sync/.test(calls[index]));
  expect(writes.length).toBeGreaterThan(5);
  const root = folder(project);
  for (const index of writes) {
    expect(synthWithFault(root, { FAULT: 'ENOSPC', FAULT_AT: `${index + 1}` })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^waves: cannot write dist: .*(space|full).*Nothing was changed.\n$/),
    });
    expect(filesIn(root)).toEqual(project);
  }
});

describe('a read-only folder', () => {
  const synthWithout = (root, path) => wavesWithMode(root, { [path]: 0o555 }, ...SYNTH);

  test.each(['.', 'dist', 'dist/notes', 'dist/.waves'])('at %s stops synth, and nothing changes', (path) => {
    const root = folder(project);
    expect(synthWithout(root, path)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^waves: cannot write dist: .*Nothing was changed.\n$/),
    });
    expect(filesIn(root)).toEqual(project);
  });
});

test('two synths that start together take turns, also after a killed synth left its lock', async () => {
  const root = folder(project);
  synthWithFault(root, betweenRenames());
  expect(await Promise.all([1, 2].map(() => start(root, ...SYNTH).status))).toEqual([0, 0]);
  expect(outputOf(root)).toEqual(after);
  expect(readdirSync(root)).toEqual(['dist', 'src']);
});

describe('nothing is written outside the output', () => {
  const object = (scope, name) =>
    new ApiObject(scope, 'o', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
  const bundle = (app, id, props) => new FleetBundle(new FleetRepo(app, 'edge'), id, props);

  test.each([
    ['a chart id', (app, name) => object(new Chart(app, name), 'o')],
    ['a root id', (app, name) => new Application(new AppOfApps(app, name), 'a', { source })],
    ['a root name', (app, name) => new Application(new AppOfApps(app, 'r', { name }), 'a', { source })],
    ['an Application name', (app, name) => new Application(new AppOfApps(app, 'r'), 'a', { name, source })],
    ['a repo name', (app, name) => new FleetBundle(new FleetRepo(app, 'r', { name }), 'b', { helm })],
    ['a namespace', (app, namespace) => new FleetBundle(new FleetRepo(app, 'r', { namespace }), 'b', { helm })],
    ['a bundle id', (app, name) => bundle(app, name, { helm })],
    ['a bundle name', (app, name) => bundle(app, 'b', { name, helm })],
    ['a file name', (app, name) => bundle(app, 'b', { files: { [name]: 'x' } })],
    ['an object name', (app, name) => object(bundle(app, 'b', {}), name)],
  ])('by %s', (_, define) => {
    for (const escapingPath of ['..', '../x', '../../../x', 'a/../../../../x', '..\\..\\x', undefined]) {
      const root = folder();
      const path = 'a/b/c/d/dist';
      try {
        const app = new GitOpsApp({ repoURL, path: 'dist', outdir: join(root, path) });
        define(app, escapingPath ?? join(root, 'x'));
        app.synth();
      } catch (error) {
        expect(error.message).toMatch(/Nothing was written|is not inside/);
      }
      const outsideOutput = readdirSync(root, { recursive: true }).filter(
        (entry) => !entry.startsWith(`${path}/`) && !`${path}/`.startsWith(`${entry}/`),
      );
      expect(outsideOutput).toEqual([]);
    }
  });

  test('by a name in YAML source', () => {
    const root = folder({ 'project/src/a.yaml': config('../../x', 'v') });
    expect(waves(join(root, 'project'), ...SYNTH).status).toBe(0);
    expect(withoutState(Object.keys(filesIn(root)))).toEqual(['project/dist/a.yaml', 'project/src/a.yaml']);
  });
});
