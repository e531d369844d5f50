import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { clusters, repoURL } from '../support/manifests';
import { program } from '../support/synth';

describe('a mistake that several objects share is one finding', () => {
  const sets = (strategy) =>
    program(`new w.Inventory(app, 'clusters', { clusters: ${JSON.stringify(clusters({ dev: 1, prod: 2 }))} });
const strategy = new w.RolloutStrategy(app, 'shared', ${strategy}), chart = new k.Chart(app, 'sets');
for (const name of ['a', 'b', 'c', 'd', 'e', 'f'])
  new w.ApplicationSet(chart, name, { strategy, clusters: {}, source, destination: { namespace: name } });`);

  test('in synth', () => {
    const root = folder(sets("{ steps: [{ name: 'dev', select: { env: 'dev' } }] }"));
    expect(json(root, 'synth').findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      {
        rule: 'appset/unmatched',
        message: expect.stringMatching(/^ApplicationSet a .*also applies to b, c, d, e, f$/),
      },
    ]);
  });

  const item = (name, policy) =>
    `  - { apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: { name: ${name} }, spec: ${policy} }\n`;
  const spec = `&spec { project: p, source: { repoURL: "${repoURL}", pth: a }, destination: { name: a } }`;
  const list = (...names) =>
    `apiVersion: v1\nkind: List\nitems:\n${item('one', spec)}${names.map((name) => item(name, '*spec')).join('')}`;

  test('in lint, while the baseline and --only still work on single objects', () => {
    const root = folder({ 'a.yaml': list('two') });
    const messages = (...flags) => json(root, 'lint', ...flags).findings.map(({ message }) => message);
    expect(messages()).toEqual(['spec.source of Application one has no field "pth"; this also applies to two']);
    expect(messages('--only', 'two')).toEqual(['spec.source of Application two has no field "pth"']);
    waves(root, 'lint', '--update-baseline');
    write(root, { 'a.yaml': list('two', 'three') });
    expect(messages()).toEqual(['spec.source of Application three has no field "pth"']);
  });
});
