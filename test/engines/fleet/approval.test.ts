import { ApiObject, JsonPatch } from 'cdk8s';
import { FleetBundle, FleetRepo } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../../support/cli';
import { folder, write } from '../../support/files';
import { helm } from '../../support/manifests';
import { program, synth } from '../../support/synth';

const strategy = {
  steps: [
    { name: 'dev', select: { env: 'dev' } },
    { name: 'prod', manual: true },
  ],
};

const bundle = (props, repoProps) => (app) =>
  new FleetBundle(new FleetRepo(app, 'edge', repoProps), 'web', { strategy, ...props });
const digestOf = (define) => synth(define).state.objects['edge/web/fleet.yaml'].gate.digest;
const config = (value) => `apiVersion: example.com/v1\nkind: Account\nmetadata: { name: a }\nspec: { id: ${value} }\n`;
const CHART = 'apiVersion: v2\nname: web\nversion: 1.0.0\n';

describe("a gate's digest", () => {
  // Users have committed these in `approved`.
  test.each([
    ['a remote chart', { helm }, 'v1-d66f2b6a9d88747d'],
    ['plain files', { files: { 'a.yaml': config(2 ** 53 - 1) } }, 'v1-0472eff47f1575ed'],
    [
      'a values file of its own',
      { helm: { ...helm, valuesFiles: ['v.yaml'] }, files: { 'v.yaml': 'a: 1\n' } },
      'v1-d7044a7338cc09ce',
    ],
    [
      'a local chart',
      { files: { 'Chart.yaml': CHART, 'values.yaml': 'a: 1\n', 'templates/a.yaml': config(1) } },
      'v1-c4862d5924752736',
    ],
  ])('has the same value as in earlier releases for %s', (_, props, digest) =>
    expect(digestOf(bundle(props))).toBe(digest),
  );

  test("changes with the GitRepo's targetNamespace, also when a patch sets it", () => {
    const [none, first, second] = [undefined, 'a', 'b'].map((targetNamespace) =>
      digestOf(bundle({ helm }, { targetNamespace })),
    );
    expect(new Set([none, first, second]).size).toBe(3);
    const patched = digestOf((app) =>
      ApiObject.of(bundle({ helm })(app).node.scope).addJsonPatch(JsonPatch.add('/spec/targetNamespace', 'a')),
    );
    expect(patched).toBe(first);
  });

  test('changes with the last digit of a large integer, and not with a comment', () => {
    const digestWith = (text) => digestOf(bundle({ files: { 'a.yaml': text } }));
    expect(digestWith(config('9007199254740993'))).not.toBe(digestWith(config('9007199254740992')));
    expect(digestWith(`# note\n${config('9007199254740993')}`)).toBe(digestWith(config('9007199254740993')));
  });

  test.each([
    ['a configMapGenerator', { 'kustomization.yaml': 'configMapGenerator: [{ name: a, files: [app.yaml] }]\n' }],
    ['a chart', { 'Chart.yaml': CHART, 'templates/a.yaml': '{{ .Files.Get "app.yaml" }}' }],
  ])('changes with the text of a YAML file that %s deploys as text', (_, files) => {
    const digestWith = (text) => digestOf(bundle({ files: { ...files, 'app.yaml': text } }));
    expect(digestWith('version: 1.10\n')).not.toBe(digestWith('version: 1.1\n'));
  });

  const project = (props, files) =>
    folder({
      ...program(`new w.FleetBundle(new w.FleetRepo(app, 'edge'), 'web', ${JSON.stringify({ strategy, ...props })});`),
      ...files,
    });

  test.each([
    [
      'a values file outside the bundle',
      { helm: { ...helm, valuesFiles: ['../../../values/web.yaml'] } },
      'values/web.yaml',
    ],
    [
      "a customization's values file",
      {
        helm,
        targetCustomizations: [
          { name: 'all', clusterSelector: {}, helm: { valuesFiles: ['../../../values/web.yaml'] } },
        ],
      },
      'values/web.yaml',
    ],
    [
      'a chart that it depends on by path',
      { files: { 'Chart.yaml': `${CHART}dependencies: [{ name: common, repository: "file://../../../common" }]\n` } },
      'common/values.yaml',
    ],
    ['a file put into its output by hand', { files: { 'a.yaml': config(1) } }, 'dist/edge/web/extra.yaml'],
  ])('changes with %s', (_, props, file) => {
    const root = project(props, { [file]: 'replicas: 1\n' });
    const [{ digest }] = json(root, 'synth').gates;
    expect(json(root, 'synth', '--check').gates[0].digest).toBe(digest);
    write(root, { [file]: 'replicas: 2\n' });
    expect(waves(root, 'synth', '--check').status).toBe(1);
    expect(json(root, 'synth').gates[0].digest).not.toBe(digest);
  });

  test("changes in the same synth as another bundle's file that it reads", () => {
    const digestWith = (text) =>
      digestOf((app) => {
        const repo = bundle({ helm: { ...helm, valuesFiles: ['../shared/values.yaml'] } })(app).node.scope;
        new FleetBundle(repo, 'shared', { helm, files: { 'values.yaml': text } });
      });
    expect(digestWith('a: 1')).not.toBe(digestWith('a: 2'));
  });

  test('cannot cover valuesFrom, so synth warns unless the warning is suppressed', () => {
    const props = { helm: { ...helm, valuesFrom: [{ secretKeyRef: { name: 'values' } }] } };
    expect(synth(bundle(props)).stderr).toMatch(/warning: .* with valuesFrom/);
    expect(synth(bundle({ ...props, strategy: undefined })).stderr).not.toContain('warning');
    expect(synth(bundle({ ...props, suppress: { 'strategy/unsupported': 'only a password' } })).stderr).not.toContain(
      'warning',
    );
  });
});
