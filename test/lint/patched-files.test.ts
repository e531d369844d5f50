import { describe, expect, test } from 'vitest';
import { errorAndWarningRules, lintFiles, rulesOf } from '../support/lint';
import { application } from '../support/manifests';

describe('an incomplete file that a kustomization would patch', () => {
  const unfinished = application('web', { source: { path: 'web' } });
  const patches = 'patches:\n  - target: { kind: Application }\n    patch: "[]"\n';

  const component = (text) => `kind: Component\n${text}`;
  const usingComponent = { 'kustomization.yaml': 'resources: [menu/web.yaml]\ncomponents: [a]' };

  test.each([
    [
      'is patched by a component that shows its own use in a comment',
      { ...usingComponent, 'a/kustomization.yaml': component(`# components:\n#   - ../a\n${patches}`) },
    ],
    [
      'is patched by the last of some components that include each other',
      {
        ...usingComponent,
        'a/kustomization.yaml': component('components: [../b]'),
        'b/kustomization.yaml': component('components: [../c]'),
        'c/kustomization.yaml': component(`components: [../a, ../c]\n${patches}`),
      },
    ],
    ['is commented out', { 'kustomization.yaml': `resources:\n#  - menu/web.yaml # soon\n${patches}` }],
    [
      'is commented out, with CRLF',
      { 'kustomization.yaml': `resources:\n  # - "menu/web.yaml"\n${patches}`.replaceAll('\n', '\r\n') },
    ],
    [
      'is in a folder that is commented out',
      {
        'kustomization.yaml': `resources: []\n# - menu\n${patches}`,
        'menu/kustomization.yaml': 'resources: [web.yaml]',
      },
    ],
    [
      'lies beside the listed ones',
      { 'kustomization.yaml': `resources: [menu/on.yaml]\n${patches}`, 'menu/on.yaml': unfinished },
    ],
  ])('is not an error when it %s', (_, files) => {
    const result = lintFiles({ 'menu/web.yaml': unfinished, 'waves.yaml': 'render: false', ...files });
    expect(errorAndWarningRules(result)).toEqual([]);
    expect(result.summary.unchecked[0].subjects).toContain('Application web');
  });

  test('is not an error when it is itself a patch that is commented out', () =>
    expect(
      rulesOf({
        'kustomization.yaml': 'resources: []\n# patches:\n#   - path: tweaks/web.yaml\n',
        'tweaks/web.yaml': 'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: web }\n',
      }),
    ).toEqual([]));

  test.each([
    ['nothing would patch it', 'resources: []\n# - menu/web.yaml\n'],
    ['the kustomization has nothing to do with it', `resources: [other/a.yaml]\n${patches}`],
  ])('is still an error when %s', (_, kustomization) =>
    expect(rulesOf({ 'menu/web.yaml': unfinished, 'kustomization.yaml': kustomization })).toEqual(['schema/invalid']),
  );
});
