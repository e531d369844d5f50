import { describe, expect, test } from 'vitest';
import { lintFiles, rulesOf } from '../support/lint';
import { application } from '../support/manifests';

describe('a name', () => {
  test.each([
    'CHANGEME',
    'app-CHANGE_ME',
    '[% APP %]',
    '{% app %}',
    '[[ app ]]',
    '((app))',
    '#{app}#',
    'APP_NAME',
    'APPNAME',
    'YOUR-APP',
  ])('like %s is listed as a placeholder, and is not an error', (name) =>
    expect(lintFiles({ 'a.yaml': application(name) })).toMatchObject({
      findings: [],
      summary: { unchecked: [{ subjects: [`Application ${name}`] }] },
    }),
  );

  test.each(['Web_App', 'myApp', 'API', 'web app'])('like %s is an error', (name) =>
    expect(rulesOf({ 'a.yaml': application(name) })).toEqual(['schema/invalid']),
  );

  test('in a comment that looks like a placeholder does not hide broken YAML', () =>
    expect(rulesOf({ 'a.yaml': 'apiVersion: argoproj.io/v1alpha1\nkind: Application\n# TODO\n spec: [\n' })).toEqual([
      'yaml/syntax',
    ]));
});
