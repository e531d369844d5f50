import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { expand } from '../support/expand';
import { folder } from '../support/files';
import { applicationSet, documents } from '../support/manifests';
import { CORPUS, needs } from '../support/requirements';

test('an error names the set, the element and the line of the template', () => {
  const text = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web }
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators: [{ list: { elements: [{ cluster: dev, tier: a }, { cluster: prod }] } }]
  template:
    metadata: { name: "{{.cluster}}" }
    spec: { project: default, destination: {} }
  templatePatch: |
    metadata:
      labels:
        tier: {{ .tier }}
`;
  expect(expand(folder({ 'web.yaml': text }))[0].error).toBe(
    'web.yaml:14:9: ApplicationSet web fails for the element with cluster "prod": there is no key "tier", and missingkey=error is set',
  );
});

test('expand prints a table, or YAML', () => {
  const root = folder({ 'web.yaml': applicationSet('web'), 'other.yaml': applicationSet('other') });
  expect(waves(root, 'expand', '--only', 'w*').stdout).toBe(`ApplicationSet web (web.yaml): 1 Application
  NAME  CLUSTER     NAMESPACE  SOURCE
  web   in-cluster             web@HEAD

1 Application from 1 set.
`);
  expect(documents(waves(root, 'expand', '--format', 'yaml').stdout)).toEqual(
    expand(root).flatMap((set) => set.applications),
  );
});

test('every set in the corpus expands, or says why not', needs(CORPUS), () => {
  const sets = readdirSync(CORPUS.path)
    .filter((name) => !name.includes('.'))
    .flatMap((name) => expand(join(CORPUS.path, name)));
  expect(sets.length).toBeGreaterThan(100);
  for (const set of sets)
    expect([set.applications, set.error, set.unknown && set.remedy].filter(Boolean), set.file).toHaveLength(1);
});
