import { expect, test } from 'vitest';
import { CLUSTER_LABEL, goLiteral, leavesOf, normalizeName, Parameters } from '../../../src/engines/argocd/parameters';

const clusters = { clusters: { selector: { matchLabels: { fleet: 'edge' } } } };
const list = { list: { elements: [{ cluster: 'a', env: 'dev' }] } };

test.each([
  ['plain', 'plain'],
  ['{{ .name }}', '{{"{{"}} .name }}'],
  ['ends with {', 'ends with {{"{"}}'],
])('the text %j stays text in a Go template', (text, template) => {
  expect(goLiteral(text)).toBe(template);
});

test.each([
  ['Prod_EU 1', 'prod-eu-1'],
  ['-.a.b.-', 'a.b'],
  ['a'.repeat(300), 'a'.repeat(253)],
])('normalizes a name, case %#', (name, normalized) => {
  expect(normalizeName(name)).toBe(normalized);
});

test('finds the generators inside a matrix and a merge', () => {
  const nested = { matrix: { generators: [clusters, { merge: { generators: [list, list] } }] } };
  expect(leavesOf([nested])).toEqual([clusters, list, list]);
});

test.each([
  ['clusters with a selector', [clusters], true, '{{ index .metadata.labels "env" }}'],
  [
    'clusters that include the built-in one',
    [{ clusters: {} }],
    true,
    '{{ index (dig "metadata" "labels" (dict) .) "env" | default "" }}',
  ],
  ['a list', [list], true, '{{ dig "env" "" . | toString }}'],
  ['clusters, without Go templates', [clusters], false, '{{metadata.labels.env}}'],
  ['a list, without Go templates', [list], false, '{{env}}'],
])('reads a label from %s', (_, generators, goTemplate, template) => {
  expect(new Parameters(generators, goTemplate).label('env')).toBe(template);
});

test("reads a cluster's name from the cluster, or else from the list element", () => {
  expect(new Parameters([clusters], true).label(CLUSTER_LABEL)).toBe('{{ .nameNormalized }}');
  expect(new Parameters([list], true).label(CLUSTER_LABEL)).toBe('{{ normalize .cluster }}');
});
