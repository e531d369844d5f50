import { expect, test } from 'vitest';
import { findFunction } from '../../src/template/functions';
import { parseTemplate } from '../../src/template/parser';
import { type MissingKey, render } from '../../src/template/render';
import { fromData } from '../../src/template/values';

const data = { name: 'web', ports: { b: 2, a: 1 } };
const run = (text: string, missingKey: MissingKey = 'error') =>
  render(parseTemplate(text, findFunction), fromData(data), missingKey);

test.each([
  ['a \n{{- /* note */ -}} b', 'ab'],
  ['{{ range $key, $port := .ports }}{{ $key }}={{ $port }} {{ end }}', 'a=1 b=2 '],
  ['{{ range 5 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}', '02'],
  ['{{ $x := 1 }}{{ with .name }}{{ $x := 2 }}{{ end }}{{ $x }}', '1'],
  ['{{ $x := 1 }}{{ with .name }}{{ $x = . }}{{ end }}{{ $x }}', 'web'],
  ['{{ define "t" }}<{{ $ }}>{{ end }}{{ template "t" .name }}', '<web>'],
  ['{{ or .name .missing }}', 'web'],
])('renders %j', (text, output) => {
  expect(run(text)).toBe(output);
});

test('a missing key has no value unless missingkey=error is set', () => {
  expect(run('{{ .missing }}', 'invalid')).toBe('<no value>');
  expect(run('{{ .missing }}', 'zero')).toBe('<no value>');
});

test.each([
  ['a {{ upper .missing }}', { kind: 'missing-key', names: ['missing'], offset: 11 }],
  ['{{ .name.first }}', { kind: 'not-a-map', names: ['first'], offset: 3 }],
  ['{{ .name | upper 1 }}', { kind: undefined, names: ['upper'], offset: 11 }],
  ['{{ now }}', { kind: 'unknowable', offset: 3 }],
])('the error of %s has a kind, names and an offset', (text, details) => {
  expect(() => run(text)).toThrow(expect.objectContaining(details));
});
