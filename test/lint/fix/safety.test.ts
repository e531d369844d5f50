// What `lint --fix` leaves alone.

import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { folder } from '../../support/files';
import { application, bundle, fixFiles, INVENTORY, rollingSet } from '../../support/fixes';
import { needs } from '../../support/requirements';

/** Checks that no file changes, and returns the reasons that the findings give. */
function reasonsForLeaving(files, options = {}) {
  const { texts, fixed, findings } = fixFiles(files, options);
  expect(texts).toEqual(files);
  expect(fixed).toEqual([]);
  expect(findings.some(({ severity }) => severity !== 'info')).toBe(true);
  return findings.flatMap(({ whyNotFixed }) => whyNotFixed ?? []).join('\n');
}

const deployment = (name) => `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: ${name} }\n`;
const OWN_REPOSITORY = { 'waves.yaml': 'repos: { "https://git.example.com/shop.git": . }\n' };

describe('nothing that runs is renamed or deleted', () => {
  test.each([
    ['a release name', { source: 'helm: { releasName: shop }' }, /helm\.releaseName .* rename/],
    ['a namespace', { destination: 'namespce: shop' }, /destination\.namespace .* rename/],
    ['a name prefix in a misspelt block', { source: 'kustomise: { namePrefix: a- }' }, /namePrefix .* rename/],
    ['pruning', { automated: 'prun: true' }, /prune .* delete/],
    ['pruning in quotes', { automated: 'prune: "true"' }, /prune .* delete/],
    ['an empty Application', { automated: 'allowEmty: true' }, /allowEmpty .* delete/],
    ['a finalizer', { metadata: 'finalizer: [resources-finalizer.argocd.argoproj.io]' }, /finalizers .* delete/],
    ['values that waves cannot render', { source: 'helm: { valueObject: { fullnameOverride: a } }' }, /cannot see/],
    ['Replace', { syncPolicy: 'syncOptions: [replace=true]' }, /Replace=true can delete/],
    ['Replace in a misspelt list', { syncPolicy: 'syncOption: [Replace=true]' }, /syncOptions .* delete/],
    [
      'the revision of a source that waves cannot see',
      { source: 'targetRevison: v1', automated: 'prune: true' },
      /may change which resources Application shop deploys.*waves fetch/,
    ],
  ])('by %s', (_, parts, reason) => {
    expect(reasonsForLeaving({ 'shop.yaml': application(parts) })).toMatch(reason);
  });

  test.each([
    ['its name', 'nmae: site\n', /name .* rename/],
    ['its namespace', 'defaultNamspace: site\n', /defaultNamespace .* rename/],
    ['a narrower selector', 'overrideTargets: [{ clusterSelector: { env: prod } }]\n', /lose the clusters canary-1/],
  ])('by a fix to a bundle that changes %s', (_, lines, reason) => {
    expect(reasonsForLeaving({ 'web/fleet.yaml': bundle(lines), ...INVENTORY })).toMatch(reason);
  });

  const fleetObject = (kind, spec) =>
    `apiVersion: fleet.cattle.io/v1alpha1\nkind: ${kind}\nmetadata: { name: a }\nspec: ${spec}\n`;
  test.each([
    ['a narrower ClusterGroup', fleetObject('ClusterGroup', '{ selector: { env: prod } }'), /can delete/],
    [
      'the revision of a GitRepo',
      fleetObject('GitRepo', '{ repo: "https://git.example.com/b.git", revison: v1 }'),
      /cannot see/,
    ],
    [
      "a Rollout's sync options",
      'apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nmetadata: { name: a, annotation: { argocd.argoproj.io/sync-options: Force=true } }\nspec: {}\n',
      /sync-options .* delete/,
    ],
    [
      'a selector that only a syntax fix brings to light',
      rollingSet()
        .replace(/- list:.*?\]\n/s, '- clusters: { selector: { matchLabel: { env: prod } } }\n')
        .replace('"web-{{.cluster}}"', '{{.name}}'),
      /it needs another fix, and waves cannot list the targets/,
    ],
  ])('by %s', (_, text, reason) => {
    expect(reasonsForLeaving({ 'a.yaml': text })).toMatch(reason);
  });

  test('by a narrower selector whose clusters are not known', () => {
    const files = { 'web/fleet.yaml': bundle('overrideTargets: [{ clusterSelector: { env: prod } }]\n') };
    expect(reasonsForLeaving(files)).toMatch(/cannot list the targets/);
  });

  test('by an option that leaves out a file, although the same fix is made where it loses nothing', () => {
    const files = (exclude) => ({
      'shop.yaml': application({ source: `directory: { exlude: ${exclude} }`, automated: 'prune: true' }),
      'shop/web.yaml': deployment('web'),
      'shop/db.yaml': deployment('db'),
      ...OWN_REPOSITORY,
    });
    expect(reasonsForLeaving(files('db.yaml'))).toBe('Application shop would no longer deploy Deployment db');
    expect(fixFiles(files('README.md')).texts['shop.yaml']).toContain('exclude: README.md');
  });

  test('while the other fixes to the same object, and to its copies, are still made', () => {
    const parts = { source: 'targetRevison: v1', automated: 'prune: true, selfheal: true', syncPolicy: 'retyr: {}' };
    const names = ['a', 'b', 'c'];
    const { texts, findings } = fixFiles(
      Object.fromEntries(names.map((name) => [`${name}.yaml`, application({ ...parts, name })])),
    );
    const mended = { ...parts, automated: 'prune: true, selfHeal: true', syncPolicy: 'retry: {}' };
    expect(Object.values(texts)).toEqual(names.map((name) => application({ ...mended, name })));
    expect(findings.map(({ whyNotFixed }) => Boolean(whyNotFixed))).toEqual([true, true, true]);
  });

  test('and a protection, a field that plays no part in rendering, and a version that prunes nothing are corrected', () => {
    const { texts } = fixFiles({
      'shop.yaml': application({ automated: 'prun: false', source: 'targetRevison: v1' }),
      'web/fleet.yaml': bundle('keepResource: true\n').replace('version', 'waitForJob: true, version'),
      ...INVENTORY,
    });
    expect(texts['shop.yaml']).toMatch(/targetRevision: v1.*prune: false/s);
    expect(texts['web/fleet.yaml']).toMatch(/waitForJobs: true.*keepResources: true/s);
  });
});

describe('a finding stays if its answer is not certain', () => {
  test.each([
    [
      'two fields are near',
      bundle('rolloutStrategy: { autoPartition: 5, maxUnavailableParts: 1 }\n'),
      'web/fleet.yaml',
    ],
    ['the near option means the opposite', application({ syncPolicy: 'syncOptions: [NoPrune=true]' }), 'a.yaml'],
    [
      'the near field means the opposite',
      bundle('rolloutStrategy: { maxAvailable: 1, minNew: 1 }\n'),
      'web/fleet.yaml',
    ],
    [
      'a field may be meant for one target',
      bundle('targetCustomizations: [{ clusterName: a, paused: true }]\n'),
      'web/fleet.yaml',
    ],
    [
      'two fields may be',
      bundle('targetCustomizations: [{ clusterName: a, paused: true, labels: { a: b } }]\n'),
      'web/fleet.yaml',
    ],
    ['the value has another type', application({ syncPolicy: 'retyr: 3' }), 'a.yaml'],
    ['the field is there already', application({ automated: 'selfHeal: false, selfheal: true' }), 'a.yaml'],
    ['an option has no near value', application({ syncPolicy: 'syncOptions: [Validate=no]' }), 'a.yaml'],
    ['an option is set twice', application({ syncPolicy: 'syncOptions: [Validate=true, validate=false]' }), 'a.yaml'],
    ['a wave is not a number', application({ metadata: 'labels: { argocd.argoproj.io/sync-wave: last }' }), 'a.yaml'],
    ['a percentage has a fraction', rollingSet().replace('50%', '12.5%'), 'a.yaml'],
    ['steps are beside AllAtOnce', rollingSet().replace('type: RollingSync', 'type: AllAtOnce'), 'a.yaml'],
  ])('because %s', (_, text, file) => {
    expect(reasonsForLeaving({ [file]: text })).toBe('');
  });

  test('because a newer controller may have the field', () => {
    const files = {
      'a.yaml': application({ automated: 'selfHeals: true' }),
      'waves.yaml': 'versions: { argocd: "9.0" }',
    };
    expect(fixFiles(files).texts).toEqual(files);
  });
});

test('a fix that would lead to another finding is not made', () => {
  const withoutDev = rollingSet().replace('RollingSync', 'Rollingsync').replace('values: [dev]', 'values: [prod]');
  expect(reasonsForLeaving({ 'set.yaml': withoutDev })).toMatch(/would lead to another finding: .*\[appset\//);
  const deadlock = bundle('rolloutStrategy: { maxUnavailable: "0" }\n');
  expect(reasonsForLeaving({ 'web/fleet.yaml': deadlock, ...INVENTORY })).toContain('[fleet/zero-deadlock]');
  // A finding about a selector hides the one about the deadlock.
  const hidden = `${deadlock}overrideTargets: [{ clusterSelector: { matchLabels: { env: prod }, tier: 1 } }]\n`;
  expect(reasonsForLeaving({ 'web/fleet.yaml': hidden, ...INVENTORY })).toContain('[fleet/zero-deadlock]');
});

test('the mistakes that a misspelt key hides are mended with it', () => {
  const partitions = '[{ name: a, clusterName: canary-1, maxUnavailible: 1 }, { name: b, clusterSelector: {} }]';
  const { fixed, findings } = fixFiles({
    'web/fleet.yaml': bundle(`rolloutStrategies: { partition: ${partitions} }\n`),
    ...INVENTORY,
  });
  expect(fixed.map(({ autofix }) => autofix.summary).sort()).toEqual([
    'add the barrier "a-done"',
    'rename "maxUnavailible" to "maxUnavailable"',
    'rename "partition" to "partitions"',
    'rename "rolloutStrategies" to "rolloutStrategy"',
  ]);
  // One of these edits alone would leave a new finding.
  expect(fixed.filter(({ autofix }) => autofix.edits)).toEqual([]);
  expect(findings).toEqual([]);
});

describe('generated files stay as they are', () => {
  const misspelt = application({ automated: 'selfheal: true' });
  test.each([
    ['the output of synth', { 'dist/.waves/state.json': '{ "version": 1 }', 'dist/shop.yaml': misspelt }],
    ['the output of cdk8s', { 'dist/shop.k8s.yaml': misspelt }],
    ['a file that says so', { 'shop.yaml': `---\n# Code generated by a script. DO NOT EDIT.\n${misspelt}` }],
    ['a file that says so in a sentence', { 'shop.yaml': `# This file is generated.\n${misspelt}` }],
    ['what helm printed', { 'shop.yaml': `---\n# Source: apps/templates/shop.yaml\n${misspelt}` }],
    ['a hydrated folder', { 'prod/hydrator.metadata': '{}', 'prod/manifest.yaml': misspelt }],
  ])('%s', (_, files) => {
    expect(reasonsForLeaving(files)).toBe('the file is generated');
  });

  test('a Helm template', needs('helm'), () => {
    const files = {
      'apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
      'apps/templates/shop.yaml': misspelt,
      'waves.yaml': 'roots: [{ name: prod, path: apps }]\n',
    };
    expect(reasonsForLeaving(files)).toMatch(/template/);
  });

  test('but a file whose comment is about one field is mended', () => {
    const files = { 'shop.yaml': `# Do not edit the name: DNS depends on it\n${misspelt}` };
    expect(fixFiles(files).fixed).toHaveLength(1);
  });

  test('but the YAML source is mended', () => {
    const files = { 'src/set.yaml': rollingSet().replace('maxUpdate', 'maxUpdates'), 'waves.yaml': 'source: src\n' };
    expect(fixFiles(files).texts['src/set.yaml']).toBe(rollingSet());
  });
});

test('a base and a patch of kustomize are each mended where the mistake is', needs('kustomize'), () => {
  const patch = (field) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: shop }
spec: { syncPolicy: { automated: { ${field}: true } } }
`;
  const { texts, fixed } = fixFiles({
    'base/shop.yaml': application({ syncPolicy: 'syncOptions: [CreateNamspace=true]' }),
    'base/kustomization.yaml': 'resources: [shop.yaml]\n',
    'dev/kustomization.yaml': 'resources: [../base]\nnamePrefix: dev-\n',
    'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: patch.yaml }]\n',
    'prod/patch.yaml': patch('selfheal'),
  });
  expect(texts['base/shop.yaml']).toBe(application({ syncPolicy: 'syncOptions: [CreateNamespace=true]' }));
  expect(texts['prod/patch.yaml']).toBe(patch('selfHeal'));
  expect(fixed).toHaveLength(2);
});

test('only findings that the command reports are mended', () => {
  const misspelt = (name) => application({ name, automated: 'selfheal: true' });
  const subject = 'Application accepted: spec.syncPolicy.automated.selfheal';
  const files = {
    'apps/accepted.yaml': misspelt('accepted'),
    'apps/excused.yaml': misspelt('excused').replace(
      '    automated',
      '    # waves-ignore schema/unknown-field: later\n$&',
    ),
    'apps/other.yaml': misspelt('other'),
    'apps/wanted.yaml': misspelt('wanted'),
    'elsewhere/wanted.yaml': misspelt('wanted-too'),
    'waves-baseline.json': JSON.stringify({
      version: 1,
      findings: [{ file: 'apps/accepted.yaml', rule: 'schema/unknown-field', subject }],
    }),
  };
  const { texts } = fixFiles(files, { paths: ['apps'], only: ['accepted', 'excused', 'wanted*'] });
  expect(texts).toEqual({ ...files, 'apps/wanted.yaml': misspelt('wanted').replace('selfheal', 'selfHeal') });
});

test('a file that links lead to is edited once, and the links stay', () => {
  const gitRepo = `apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata: { name: edge, namespace: fleet-default }
spec: { repo: "https://git.example.com/shop.git", paths: [sites/a, sites/b], targets: [{ clusterSelector: {} }] }
`;
  const cwd = folder({ 'lib/fleet.yaml': bundle('keepResource: true\n'), 'repo.yaml': gitRepo, 'sites/.keep': '' });
  for (const site of ['a', 'b']) symlinkSync('../lib', join(cwd, 'sites', site));
  expect(lint({ cwd, fix: true }).findings.filter(({ rule }) => rule === 'schema/unknown-field')).toEqual([]);
  expect(readFileSync(join(cwd, 'sites/b/fleet.yaml'), 'utf8')).toBe(bundle('keepResources: true\n'));
});

test('without a flag only some fixes are tried, and each of the others says so', () => {
  const customizations = Array.from(
    { length: 8 },
    (_, index) => `  - { clusterSelector: { site: s${index} }, helm: { version: 2.${index}.0 } }\n`,
  );
  const files = { 'web/fleet.yaml': bundle(`targetCustomizations:\n${customizations.join('')}`) };
  expect(lint({ cwd: folder(files) }).findings.at(-1).whyNotFixed).toContain('not tried');
  expect(reasonsForLeaving(files)).not.toContain('not tried');
});
