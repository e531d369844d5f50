import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as k from 'cdk8s';
import * as w from 'cdk8s-waves';
import { Construct } from 'constructs';
import { describe, expect, test, vi } from 'vitest';
import { run, unwrapped, waves } from '../support/cli';
import { filesIn, folder } from '../support/files';
import { helm, repoURL, source } from '../support/manifests';
import { PACKAGE_ROOT } from '../support/paths';
import { failure, synth } from '../support/synth';

const template = { metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'a', image: 'a' }] } };

// Each case is JavaScript that can use w, k, app, chart, source and template, with what must be reported about it.
const ERRORS = [
  [
    "new w.Rollout(chart, 'heavy', { template, strategy: new w.CanaryStrategy(app, 'w', { steps: [{ setWeight: 150 }] }) })",
    /error: Rollout heavy .*150/,
  ],
  [
    "new w.Application(chart, 'typo', { source, autosync: false })",
    /error: .*Application typo has no field "autosync"/,
  ],
  [
    "new w.ApplicationSet(chart, 'negative', { source, strategy: { steps: [{ name: 'a', maxUpdate: -1 }] } })",
    /error: maxUpdate of step "a" is -1/,
  ],
  [
    "new w.RolloutStrategy(app, 'unused', { steps: [{ name: 'b', manul: true }] })",
    /error: step "b" has no option "manul"/,
  ],
];

// The programs with these mistakes have always synthesized, so they still do.
const WARNINGS = [
  ["new w.CanaryStrategy(app, 'spare', { steps: [{ setWeight: 150 }] })", /warning: CanaryStrategy spare .*150/],
  ["new w.BlueGreenStrategy(app, 'idle', { autoPromotion: true })", /warning: BlueGreenStrategy idle has no field/],
  [
    "new w.Application(chart, 'quoted', { source, autoSync: 'false' })",
    /warning: autoSync of Application quoted must be true or false, and is text/,
  ],
];

describe.each(['w.GitOpsApp', 'k.App'])('in a %s', (App) => {
  const body = (statements) =>
    [
      `const app = new ${App}({ outdir }), chart = new k.Chart(app, 'apps');`,
      "new k.ApiObject(chart, 'settings', { apiVersion: 'v1', kind: 'ConfigMap' });",
      ...statements,
    ].join('\n');

  function project(cases) {
    const root = folder({
      'cdk8s.yaml': 'app: node main.js\n',
      'main.js': `const w = require('cdk8s-waves'), k = require('cdk8s'), outdir = undefined;
const source = ${JSON.stringify(source)}, template = ${JSON.stringify(template)};
${body(cases.map(([statement]) => statement))}
app.synth();`,
    });
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(PACKAGE_ROOT, join(root, 'node_modules/cdk8s-waves'));
    symlinkSync(join(PACKAGE_ROOT, 'node_modules/cdk8s'), join(root, 'node_modules/cdk8s'));
    return root;
  }

  describe.each([
    ['waves synth', (root) => waves(root, 'synth')],
    ['cdk8s synth', (root) => run(root, join(PACKAGE_ROOT, 'node_modules/.bin/cdk8s'), ['synth'])],
    ['node main.js', (root) => run(root, process.execPath, ['main.js'])],
  ])('%s', (_, start) => {
    test('reports every error, at its line', () => {
      const { status, all } = start(project(ERRORS));
      expect(status).not.toBe(0);
      for (const [, message] of ERRORS) expect(unwrapped(all)).toMatch(message);
      expect(all).toContain('main.js:6:1: error');
    });

    test('reports every warning, and writes the output', () => {
      const root = project(WARNINGS);
      const { status, all } = start(root);
      expect(status).toBe(0);
      for (const [, message] of WARNINGS) expect(unwrapped(all)).toMatch(message);
      expect(filesIn(join(root, 'dist'))['apps.k8s.yaml']).toContain('name: quoted');
    });
  });

  describe.each([
    ['app.synth()', ({ app }) => app.synth()],
    ['app.synthYaml()', ({ app }) => app.synthYaml()],
    ['Testing.synth(chart)', ({ chart }) => k.Testing.synth(chart)],
  ])('%s', (_, start) => {
    function define(statement) {
      const build = new Function(
        'w',
        'k',
        'outdir',
        'source',
        'template',
        `${body([statement])}\nreturn { app, chart };`,
      );
      return build(w, k, folder(), source, template);
    }

    test.each(ERRORS)('throws a WavesError for %s', (statement, message) => {
      const defined = define(statement);
      expect(() => start(defined)).toThrow(w.WavesError);
      expect(() => start(defined)).toThrow(message);
    });

    test.each(WARNINGS)('prints one warning for %s', (statement, message) => {
      const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
      start(define(statement));
      const printed = stderr.mock.calls.join('');
      stderr.mockRestore();
      expect(printed).toMatch(message);
      expect(printed.match(/warning:/g)).toHaveLength(1);
    });
  });
});

test('a misspelt prop of the GitOpsApp is an error also where its synth does not run', () => {
  const app = new w.GitOpsApp({ repoUrl: repoURL, outdir: folder() });
  expect(() => app.synthYaml()).toThrow('did you mean "repoURL"?');
});

test('a cdk8s App that only has an invalid Inventory gets a warning, and its own objects are not linted', () => {
  const app = new k.App({ outdir: folder() });
  new w.Inventory(app, 'clusters', { clusters: [{ name: 'a', lables: {} }] });
  new k.ApiObject(new k.Chart(app, 'c'), 'a', { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', spec: {} });
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const yaml = app.synthYaml();
  const printed = stderr.mock.calls.join('');
  stderr.mockRestore();
  expect(yaml).toContain('kind: Application');
  expect(printed).toMatch(/warning: Inventory clusters cannot be read: .*"lables"/);
});

test('an unused strategy is not blamed for what a Rollout could supply', () => {
  const { stderr } = synth((app) => {
    new w.CanaryStrategy(app, 'routed', { steps: [{ setCanaryScale: { replicas: 1 } }], dynamicStableScale: true });
    new w.BlueGreenStrategy(app, 'plain');
  });
  expect(stderr).toBe('');
});

describe('a prop of the wrong type is named, in place of a TypeError', () => {
  const chart = (app) => new k.Chart(app, 'c');
  test.each([
    [
      'finalizers of Application a must be a list',
      (app) => new w.Application(chart(app), 'a', { source, finalizers: 5 }),
    ],
    ['source of Application a must be a map', (app) => new w.Application(chart(app), 'a', { source: null })],
    [
      'elements of ApplicationSet a must be a list',
      (app) => new w.ApplicationSet(chart(app), 'a', { source, elements: {} }),
    ],
    ['groups of FleetRepo edge must be a list', (app) => new w.FleetRepo(app, 'edge', { groups: { a: {} } })],
    [
      'whose content is not text',
      (app) => new w.FleetBundle(new w.FleetRepo(app, 'e'), 'a', { helm, files: { a: {} } }),
    ],
    ['has no source', (app) => new w.Application(chart(app), 'a')],
  ])('%s', (message, define) => expect(failure(define)).toContain(message));

  test("but a TypeError of the user's own code is left as it is", () => {
    const project = k.Lazy.any({ produce: () => undefined.name });
    expect(() => synth((app) => new w.Application(chart(app), 'a', { source, project }))).toThrow(TypeError);
  });
});

describe('a name that is left out', () => {
  const classes = Object.entries(w).filter(
    ([name, value]) => value.prototype instanceof Construct && name !== 'GitOpsApp',
  );

  test('there are constructs to try', () => expect(classes).toContainEqual(['FleetRepo', w.FleetRepo]));

  test.each(classes)('%s says that it needs a scope and an id', (name, Class) => {
    for (const create of [() => new Class(new k.App(), { source }), () => new Class('web', { source })]) {
      expect(create).toThrow(w.WavesError);
      expect(create).toThrow(new RegExp(`wrong-arguments.test.ts:\\d+:\\d+: ${name} needs a scope and then an id`));
    }
  });

  test('addComponent says that the name is missing', () => {
    const stack = new w.ApplicationStack(new k.Chart(new k.App(), 'apps'), 'shop');
    expect(() => stack.addComponent({ source })).toThrow('a component of shop has no name');
  });
});
