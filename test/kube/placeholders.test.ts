import { expect, test } from 'vitest';
import { parseFile } from '../../src/kube/parse-file';
import { hasPlaceholder, isPlaceholderName, isUnrendered } from '../../src/kube/placeholders';

test.each(['<TOKEN>', '$(ENV)', '$ENV', '__ENV__', '%ENV%', '[[ env ]]', '((env))', 'CHANGE_ME'])(
  '%s is a placeholder',
  (text) => {
    expect(hasPlaceholder({ list: [`web-${text}`] }, false)).toBe(true);
  },
);

test.each(['25%', '>=1.0 <2.0', '$values/web.yaml', 'MASTODON'])('%s is not a placeholder', (text) => {
  expect(hasPlaceholder(text, true)).toBe(false);
});

test('double braces are a placeholder only if the caller says so', () => {
  expect(hasPlaceholder('{{ name }}', true)).toBe(true);
  expect(hasPlaceholder('{{ name }}', false)).toBe(false);
});

test('a name in capitals is a placeholder, but a name in mixed case is a mistake', () => {
  expect(['APP_NAME', 'APPNAME', 'Web_App', 'web'].filter(isPlaceholderName)).toEqual(['APP_NAME', 'APPNAME']);
});

test.each([
  ['a Helm template', 'name: {{ .Values.name }}\n', true],
  ['a placeholder at the error', 'name: @NAME@\n', true],
  ['an unquoted template of an ApplicationSet', 'kind: ApplicationSet\nname: {{ .name }}\n', false],
  ['an error far from a Helm template in a block', 'values: |\n  {{ .Values.a }}\na: 1\nb: 2\nc: [\n', false],
])('isUnrendered with %s', (_, text, expected) => {
  const { broken } = parseFile('a.yaml', text);
  expect(broken).toHaveLength(1);
  expect(isUnrendered(text, broken, ['ApplicationSet'])).toBe(expected);
});
