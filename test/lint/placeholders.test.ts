import { describe, expect, test } from 'vitest';
import { linted, rulesOf } from '../support/lint';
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
  ])('%s is a placeholder, which is said and is not an error', (name) =>
    expect(linted({ 'a.yaml': application(name) })).toMatchObject({
      findings: [],
      summary: { unchecked: [{ subjects: [`Application ${name}`] }] },
    }),
  );

  test.each(['Web_App', 'myApp', 'API', 'web app'])('%s is a mistake', (name) =>
    expect(rulesOf({ 'a.yaml': application(name) })).toEqual(['schema/invalid']),
  );

  test('in a comment does not excuse broken YAML', () =>
    expect(rulesOf({ 'a.yaml': 'apiVersion: argoproj.io/v1alpha1\nkind: Application\n# TODO\n spec: [\n' })).toEqual([
      'yaml/syntax',
    ]));
});
