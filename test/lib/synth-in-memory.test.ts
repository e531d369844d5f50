import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ApiObject, App, Chart, YamlOutputType } from 'cdk8s';
import {
  Application,
  AppOfApps,
  FleetBundle,
  FleetRepo,
  GitOpsApp,
  synthInMemory,
  WavesError,
  YamlSource,
} from 'cdk8s-waves';
import { expect, test, vi } from 'vitest';
import { filesIn, folder } from '../support/files';
import { application, helm, repoURL, source, waveOf } from '../support/manifests';

const configMap = (scope, name) =>
  new ApiObject(scope, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });

function platform() {
  const outdir = join(folder(), 'dist');
  const app = new GitOpsApp({ repoURL, path: 'dist', outdir });
  const root = new AppOfApps(app, 'root');
  const db = new Application(root, 'db', { source });
  const api = new Application(root, 'api', { source, dependsOn: [db, { names: ['cache'] }] });
  const strategy = {
    steps: [
      { name: 'dev', select: { env: 'dev' } },
      { name: 'prod', manual: true },
    ],
  };
  new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy, files: { 'notes.yaml': 'a: 1\n' } });
  new YamlSource(app, 'yaml', { directory: folder({ 'extra.yaml': application('extra') }) });
  return { app, outdir, db, api };
}

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('it did not throw');
}

test('it writes nothing and prints nothing, and returns the files that synth then writes', () => {
  const { app, outdir } = platform();
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { files } = synthInMemory(app);
  const printed = stderr.mock.calls.length;
  const wroteFolder = existsSync(outdir);
  app.synth();
  stderr.mockRestore();
  expect([printed, wroteFolder]).toEqual([0, false]);
  const written = Object.entries(filesIn(outdir)).filter(([file]) => !file.startsWith('.waves/'));
  expect(files).toEqual(Object.fromEntries(written));
});

test('it returns the objects and the bundles parsed, and the warnings', () => {
  const { manifests, findings } = synthInMemory(platform().app);
  expect(manifests.map(({ file, kind, name }) => [file, kind, name])).toEqual([
    ['edge.k8s.yaml', 'GitRepo', 'edge'],
    ['edge/web/fleet.yaml', undefined, 'web'],
    ['extra.yaml', 'Application', 'extra'],
    ['root.k8s.yaml', 'Application', 'root'],
    ['root/api.yaml', 'Application', 'api'],
    ['root/db.yaml', 'Application', 'db'],
  ]);
  expect(waveOf(manifests.find(({ name }) => name === 'api').content)).toBe(1);
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'graph/missing', severity: 'warning', file: 'test/lib/synth-in-memory.test.ts' }),
  );
});

test('it sees a change that is made after an earlier call, and then throws a WavesError with all findings', () => {
  const { app, db, api } = platform();
  synthInMemory(app);
  db.addDependsOn(api);
  const error = thrownBy(() => synthInMemory(app));
  expect(error).toBeInstanceOf(WavesError);
  expect(error.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['graph/cycle', 'graph/missing']));
});

test("it runs the constructs' own validations, and reports each error once in every call", () => {
  const { app, db } = platform();
  db.node.addValidation({ validate: () => ['too small'] });
  for (const call of [() => synthInMemory(app), () => synthInMemory(app), () => app.synth()]) {
    const errors = thrownBy(call).findings.filter(({ severity }) => severity === 'error');
    expect(errors.map(({ message }) => message)).toEqual(['[root/db] too small']);
  }
});

test.each(['FILE_PER_CHART', 'FILE_PER_APP', 'FILE_PER_RESOURCE', 'FOLDER_PER_CHART_FILE_PER_RESOURCE'])(
  'for a cdk8s App with %s, the files are those that cdk8s writes',
  (type) => {
    const outdir = folder();
    const app = new App({ outdir, yamlOutputType: YamlOutputType[type] });
    const first = new Chart(app, 'first');
    const second = new Chart(app, 'second');
    new Application(first, 'web', { source });
    configMap(first, 'b').addDependency(configMap(first, 'a'));
    new Application(first, 'api', { source });
    configMap(second, 'c');
    first.addDependency(second);
    const { files } = synthInMemory(app);
    app.synth();
    expect(files).toEqual(filesIn(outdir));
  },
);

test('it refuses a Chart, with an error that has a position and no findings', () => {
  const error = thrownBy(() => synthInMemory(new Chart(new App(), 'apps')));
  expect(error).toBeInstanceOf(WavesError);
  expect(error.message).toContain('takes the app itself');
  expect([error.findings, error.position.file]).toEqual([[], 'test/lib/synth-in-memory.test.ts']);
});
