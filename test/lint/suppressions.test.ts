import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { setWithUnknownField, setWithWarning } from '../support/lint';

describe('settings, suppressions and baselines', () => {
  test('waves.yaml sets severities and ignores files', () => {
    const root = folder({
      'waves.yaml': 'rules: { argocd/sync-option: error, schema/unknown-field: off }\nignore: ["vendor/**"]',
      'a.yaml': setWithWarning('a'),
      'b.yaml': setWithUnknownField,
      'vendor/c.yaml': setWithWarning('c'),
    });
    expect(lint({ cwd: root }).findings).toMatchObject([{ file: 'a.yaml', severity: 'error' }]);
  });

  test.each([
    ['rules: { wave/invalids: "off" }', /waves.yaml:1:10: .*did you mean "wave\/invalid"/],
    ['versions: { argocd: 3.10 }', /waves.yaml:1:21: .*put it in quotes/],
    ['inventory: nowhere.yaml', /cannot read the inventory nowhere.yaml/],
  ])('the setting %s is rejected', (text, message) =>
    expect(waves(folder({ 'waves.yaml': text }), 'lint')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    }),
  );

  test.each([
    ['# waves-ignore argocd/sync-option: ours', []],
    ['# waves-ignore argocd/sync-option', ['argocd/sync-option', 'waves/suppression']],
    ['# waves-ignore wave/invalid: other', ['argocd/sync-option', 'waves/suppression']],
  ])('a comment suppresses a finding only with its rule and a reason: %s', (comment, rules) => {
    expect(
      lint({ cwd: folder({ 'a.yaml': setWithWarning('a').replace('Odd=true', `Odd=true ${comment}`) }) }).findings.map(
        ({ rule }) => rule,
      ),
    ).toEqual(rules);
  });

  test('a baseline hides old findings when lines move, shows new ones, and can be pruned', () => {
    const root = folder({ 'a.yaml': setWithUnknownField, 'b.yaml': setWithWarning('b') });
    expect(waves(root, 'lint', '--update-baseline').status).toBe(0);
    write(root, { 'a.yaml': `# moved\n${setWithUnknownField}`, 'b.yaml': setWithWarning('b').replace('Odd', 'Other') });
    expect(lint({ cwd: root })).toMatchObject({
      findings: [{ file: 'b.yaml' }],
      summary: { baselined: 1, staleBaseline: 1 },
    });
    waves(root, 'lint', '--prune-baseline');
    expect(JSON.parse(filesIn(root)['waves-baseline.json']).findings).toEqual([
      { file: 'a.yaml', rule: 'schema/unknown-field', subject: 'ApplicationSet web: spec.template.spec.projekt' },
    ]);
  });
});
