import { Chart } from 'cdk8s';
import { ApplicationSet, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../../support/cli';
import { clusters, source } from '../../support/manifests';
import { canaryFirst, defineBundle, defineSet, fleetYamlOf, specOf, step } from '../../support/strategies';
import { failure, synth } from '../../support/synth';

describe('a strategy on Argo CD', () => {
  test('has steps that never overlap, and adds their labels to the template', () => {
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

  test('writes a gate as maxUpdate 0, and passes deletionOrder on', () => {
    const { strategy } = specOf({
      strategy: { deletionOrder: 'Reverse', steps: [step('dev'), step('qa', { manual: true }), { name: 'rest' }] },
    });
    expect(strategy.deletionOrder).toBe('Reverse');
    expect(strategy.rollingSync.steps.map(({ maxUpdate }) => maxUpdate)).toEqual([undefined, 0, undefined]);
    expect(strategy.rollingSync.steps[2].matchExpressions).toEqual([
      { key: 'env', operator: 'NotIn', values: ['dev', 'qa'] },
    ]);
  });

  test('is left out on both engines if it is allAtOnce', () => {
    expect(specOf({ strategy: { allAtOnce: true } })).not.toHaveProperty('strategy');
    expect(fleetYamlOf({ strategy: { allAtOnce: true } })).not.toHaveProperty('rolloutStrategy');
  });

  test("uses the set's own selector to keep steps apart", () => {
    const steps = [canaryFirst.steps[0], { name: 'rest' }];
    expect(
      specOf({ clusters: { env: 'prod' }, strategy: { steps } }).strategy.rollingSync.steps[1].matchExpressions,
    ).toEqual([{ key: 'canary', operator: 'NotIn', values: ['true'] }]);
    expect(failure(defineSet({ strategy: { steps } }))).toContain('needs an OR');
  });

  test('needs a revision for every step, and for no other name', () => {
    const report = failure(
      defineSet({ strategy: { steps: [step('dev'), step('prod')] }, revisions: { dev: 'v2', prd: 'v1' } }),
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
])('a set with %j is rejected', (props, message) => expect(failure(defineSet(props))).toContain(message));

test('a step that lists clusters by name is one step in the plan, and an unknown name is reported', () => {
  const { stderr, root } = synth((app) => {
    new Inventory(app, 'i', { clusters: clusters({ prod: 4 }) });
    defineBundle({ strategy: { steps: [{ name: 'canary', clusters: ['prod-1', 'prod-2'] }, { name: 'rest' }] } })(app);
    defineSet({ strategy: { steps: [{ name: 'canary', clusters: ['prod-1', 'prod-22'] }, { name: 'rest' }] } })(app);
  });
  expect(stderr).toMatch(/names the cluster "prod-22"/);
  expect(stderr).not.toContain('[fleet/');
  expect(waves(root, 'plan').stdout).toMatch(/1\. +canary\/prod-1.*\n +and +canary\/prod-2.*\n +2\. +rest +2 clusters/);
});

test("for Helm's braces in a set, the error suggests ApplicationSet.literal, and that fix works", () => {
  const set = (text) => (app) =>
    new ApplicationSet(new Chart(app, 'c'), 'web', {
      elements: [{ cluster: 'dev' }],
      source: { ...source, helm: { valuesObject: { name: text } } },
    });
  expect(failure(set('{{ .Release.Name }}'))).toContain('ApplicationSet.literal');
  for (const text of [ApplicationSet.literal('{{ .Release.Name }}'), '{{ "{{" }} .Release.Name }}'])
    expect(waves(synth(set(text)).root, 'expand', '--format', 'json').stdout).toContain('"{{ .Release.Name }}"');
});
