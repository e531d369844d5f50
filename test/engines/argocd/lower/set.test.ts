import { Chart } from 'cdk8s';
import { ApplicationSet, Inventory } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { expand } from '../../../support/expand';
import { clusters, source } from '../../../support/manifests';
import { synth } from '../../../support/synth';

describe('the output of the ApplicationSet construct', () => {
  const strategy = {
    steps: [{ name: 'first', clusters: ['prod-2'] }, { name: 'dev', select: { env: 'dev' } }, { name: 'rest' }],
  };
  const expanded = (props) => {
    const { root } = synth((app) => {
      new Inventory(app, 'clusters', { clusters: clusters({ dev: 1, prod: 2 }) });
      new ApplicationSet(new Chart(app, 'apps'), 'web', { source, strategy, ...props });
    });
    return expand(root)[0].applications;
  };

  test.each([
    ['clusters', {}],
    [
      'elements',
      { elements: ['dev-1', 'prod-1', 'prod-2'].map((cluster) => ({ cluster, env: cluster.slice(0, -2) })) },
    ],
    [
      'a matrix',
      {
        generators: [
          {
            matrix: {
              generators: [
                { clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } },
                { list: { elements: [{ x: 'y' }] } },
              ],
            },
          },
        ],
      },
    ],
  ])('pins each step to its revision, over %s', (_, targets) => {
    const applications = expanded({ ...targets, revisions: { first: 'v3', dev: 'v2{{', rest: 'v1' } });
    expect(
      applications.map(({ metadata, spec }) => [metadata.name, metadata.labels.env, spec.source.targetRevision]),
    ).toEqual([
      ['web-dev-1', 'dev', 'v2{{'],
      ['web-prod-1', 'prod', 'v1'],
      ['web-prod-2', 'prod', 'v3'],
    ]);
  });

  test('keeps literal text', () => {
    const text = '{{ .Values.x }} {{{ "}}" {';
    expect(
      expanded({ source: { ...source, helm: { values: ApplicationSet.literal(text) } } })[0].spec.source.helm.values,
    ).toBe(text);
  });
});
