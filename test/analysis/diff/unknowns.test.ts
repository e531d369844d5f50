import { describe, expect, test } from 'vitest';
import { between, rules, set } from '../../support/diff';
import { applicationSet } from '../../support/manifests';

describe('what cannot be known', () => {
  test('is never "no changes"', () => {
    expect(between({ 'web.yaml': set('web') }, { 'web.yaml': set('web') }).verdict).toBe('unknown');
    expect(
      between({ 'chart/templates/a.yaml': 'a: {{ 1 }}' }, { 'chart/templates/a.yaml': 'a: {{ 2 }}' }).verdict,
    ).toBe('unknown');
    expect(
      between({ 'web.yaml': set('web') }, { 'web.yaml': set('web').replace('Exists', 'DoesNotExist') }).verdict,
    ).toBe('may-delete');
  });

  test('still shows a renamed template and dropped steps', () => {
    expect(rules(between({ 'web.yaml': set('web') }, { 'web.yaml': set('web').replace('web-{{', 'www-{{') }))).toEqual([
      'change/deletes-workload',
    ]);
    expect(rules(between({ 'web.yaml': set('web') }, { 'web.yaml': set('web', { strategy: undefined }) }))).toEqual([
      'change/blast-radius',
    ]);
  });

  test('a file that cannot be applied deletes nothing', () => {
    const text = applicationSet('web');
    expect(
      between({ 'web.yaml': text }, { 'web.yaml': text.replace('ApplicationSet', 'Applicationset') }),
    ).toMatchObject({ verdict: 'unknown', changes: [] });
    expect(between({ 'web.yaml': text }, { 'web.yaml': text.slice(0, -2) })).toMatchObject({
      verdict: 'unknown',
      changes: [],
      findings: [{ rule: 'yaml/syntax' }],
    });
  });
});
