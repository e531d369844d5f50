import { expect, test } from 'vitest';
import { json } from '../../../support/cli';
import { folder } from '../../../support/files';
import { applicationSet } from '../../../support/manifests';

function failingSet(template: string, elementName: string, option = 'missingkey=error') {
  const generators = [{ list: { elements: [{ name: elementName }] } }];
  return folder({
    'web.yaml': applicationSet('web', { generators, goTemplateOptions: [option], metadata: { name: template } }),
  });
}

test.each([
  ['a Helm template', '{{ .Values.name }}', 'dev', undefined, 'meant for Helm'],
  ['a label of in-cluster', '{{ .metadata.labels.env }}', 'in-cluster', undefined, 'has no labels'],
  ['a label of another cluster', '{{ .metadata.labels.env }}', 'dev', undefined, 'dig "key"'],
  ['another key of in-cluster', '{{ .region }}', 'in-cluster', undefined, 'dig "key"'],
  ['a misspelled option', '{{ .name }}', 'dev', 'missingkey=eror', 'dig "key"'],
  ['an error that only mentions Helm', '{{ fail "set .Values.name" }}', 'dev', undefined, 'correct the template'],
])('the fix for %s follows from its cause', (_, template, elementName, option, fix) => {
  const { findings } = json(failingSet(template, elementName, option), 'lint');
  const failures = findings.filter(({ rule }) => rule === 'appset/template');
  expect(failures).toMatchObject([{ fix: expect.stringContaining(fix) }]);
  expect(failures[0]).not.toHaveProperty('cause');
});

test('the cause is not part of the JSON of expand', () => {
  const [set] = json(failingSet('{{ .Values.name }}', 'dev'), 'expand').applicationSets;
  expect(set).toEqual({ name: 'web', namespace: 'argocd', file: 'web.yaml', error: expect.any(String) });
});
