import { describe, expect, test } from 'vitest';
import { diffOf, rollingSet } from '../../support/diff';
import { errorAndWarningRules } from '../../support/lint';
import { applicationSet } from '../../support/manifests';

describe('when the result cannot be known, diff', () => {
  test('never says "no changes"', () => {
    expect(diffOf({ 'web.yaml': rollingSet('web') }, { 'web.yaml': rollingSet('web') }).verdict).toBe('unknown');
    expect(diffOf({ 'chart/templates/a.yaml': 'a: {{ 1 }}' }, { 'chart/templates/a.yaml': 'a: {{ 2 }}' }).verdict).toBe(
      'unknown',
    );
    expect(
      diffOf({ 'web.yaml': rollingSet('web') }, { 'web.yaml': rollingSet('web').replace('Exists', 'DoesNotExist') })
        .verdict,
    ).toBe('may-delete');
  });

  test('still reports a renamed template and removed steps', () => {
    expect(
      errorAndWarningRules(
        diffOf({ 'web.yaml': rollingSet('web') }, { 'web.yaml': rollingSet('web').replace('web-{{', 'www-{{') }),
      ),
    ).toEqual(['change/deletes-workload']);
    expect(
      errorAndWarningRules(
        diffOf({ 'web.yaml': rollingSet('web') }, { 'web.yaml': rollingSet('web', { strategy: undefined }) }),
      ),
    ).toEqual(['change/blast-radius']);
  });

  test('reports no deletion for a file that cannot be applied', () => {
    const text = applicationSet('web');
    expect(
      diffOf({ 'web.yaml': text }, { 'web.yaml': text.replace('ApplicationSet', 'Applicationset') }),
    ).toMatchObject({ verdict: 'unknown', changes: [] });
    expect(diffOf({ 'web.yaml': text }, { 'web.yaml': text.slice(0, -2) })).toMatchObject({
      verdict: 'unknown',
      changes: [],
      findings: [{ rule: 'yaml/syntax' }],
    });
  });
});
