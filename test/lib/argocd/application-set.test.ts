import { Chart } from 'cdk8s';
import { ApplicationSet, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../../support/cli';
import { clusters, source } from '../../support/manifests';
import { bundle, canaryFirst, fleetOf, set, specOf, step } from '../../support/strategies';
import { failure, synth } from '../../support/synth';

describe('on Argo CD', () => {
  test('steps never overlap, and their labels are wired into the template', () => {
    const { strategy, template } = specOf({ strategy: canaryFirst });
    expect(strategy.rollingSync.steps[1]).toEqual({
      maxUpdate: '25%',
      matchExpressions: [
        { key: 'env', operator: 'In', values: ['prod'] },
        { key: 'canary', operator: 'NotIn', values: ['true'] },
      ],
    });
    expect(template.metadata.labels).toEqual({
      env: '{{ index .metadata.labels "env" }}',
      canary: '{{ index .metadata.labels "canary" }}',
    });
  });

  test('a gate is maxUpdate 0, and deletionOrder is passed on', () => {
    const { strategy } = specOf({
      strategy: { deletionOrder: 'Reverse', steps: [step('dev'), step('qa', { manual: true }), { name: 'rest' }] },
    });
    expect(strategy.deletionOrder).toBe('Reverse');
    expect(strategy.rollingSync.steps.map(({ maxUpdate }) => maxUpdate)).toEqual([undefined, 0, undefined]);
    expect(strategy.rollingSync.steps[2].matchExpressions).toEqual([
      { key: 'env', operator: 'NotIn', values: ['dev', 'qa'] },
    ]);
  });

  test('all at once emits no strategy on either engine', () => {
    expect(specOf({ strategy: { allAtOnce: true } })).not.toHaveProperty('strategy');
    expect(fleetOf({ strategy: { allAtOnce: true } })).not.toHaveProperty('rolloutStrategy');
  });

  test("the set's own selector helps to keep steps apart", () => {
    const steps = [canaryFirst.steps[0], { name: 'rest' }];
    expect(
      specOf({ clusters: { env: 'prod' }, strategy: { steps } }).strategy.rollingSync.steps[1].matchExpressions,
    ).toEqual([{ key: 'canary', operator: 'NotIn', values: ['true'] }]);
    expect(failure(set({ strategy: { steps } }))).toContain('needs an OR');
  });

  test('a revision must be there for every step, and for no other', () => {
    const report = failure(
      set({ strategy: { steps: [step('dev'), step('prod')] }, revisions: { dev: 'v2', prd: 'v1' } }),
    );
    expect(report).toContain('has no revision for step "prod"');
    expect(report).toContain('did you mean "prod"?');
  });
});

test.each([
  [
    {
      elements: [
        { name: 'a', server: 'https://a' },
        { name: 'b', url: 'https://b' },
      ],
    },
    'element 2 of ApplicationSet web has no "server"',
  ],
  [
    {
      source: undefined,
      sources: [
        { repoURL: 'a', chart: 'c' },
        { repoURL: 'b', ref: 'v' },
      ],
      strategy: { steps: [{ name: 'all' }] },
      revisions: { all: '1.0.0' },
    },
    'both a chart and a Git source',
  ],
  [{ elements: [{ name: 'a' }], source: { repoURL: 'a', chart: 'c' } }, 'has no targetRevision'],
])('a set with %j is refused', (props, message) => expect(failure(set(props))).toContain(message));

test('a step by name is one step in the plan, and an unknown name is reported', () => {
  const { said, root } = synth((app) => {
    new Inventory(app, 'i', { clusters: clusters({ prod: 4 }) });
    bundle({ strategy: { steps: [{ name: 'canary', clusters: ['prod-1', 'prod-2'] }, { name: 'rest' }] } })(app);
    set({ strategy: { steps: [{ name: 'canary', clusters: ['prod-1', 'prod-22'] }, { name: 'rest' }] } })(app);
  });
  expect(said).toMatch(/names the cluster "prod-22"/);
  expect(said).not.toContain('[fleet/');
  expect(waves(root, 'plan').stdout).toMatch(/1\. +canary\/prod-1.*\n +and +canary\/prod-2.*\n +2\. +rest +2 clusters/);
});

test("Helm's braces in a set are told to be literal, and that works", () => {
  const set = (text) => (app) =>
    new ApplicationSet(new Chart(app, 'c'), 'web', {
      elements: [{ cluster: 'dev' }],
      source: { ...source, helm: { valuesObject: { name: text } } },
    });
  expect(failure(set('{{ .Release.Name }}'))).toContain('ApplicationSet.literal');
  for (const text of [ApplicationSet.literal('{{ .Release.Name }}'), '{{ "{{" }} .Release.Name }}'])
    expect(waves(synth(set(text)).root, 'expand', '--format', 'json').stdout).toContain('"{{ .Release.Name }}"');
});
