import { expect, test } from 'vitest';
import { wavesWithMode } from '../../../support/cli';
import { folder } from '../../../support/files';
import { app, documents, findingsOf } from '../../../support/rendering';

const FILE = 'web/.argocd-source.yaml';
const withOverride = (text) => ({ 'web.yaml': documents(app('web', { path: 'web' })), [FILE]: text });

test.each([
  ['kustomize:\n  image: [a:1]', [{ rule: 'schema/unknown-field', file: FILE, line: 2, fix: 'rename it to "images"' }]],
  ['helm:\n  parameters: [{ name: a, value: b, forcestring: true }]', []],
])('the fields of the override file %j are checked', (text, expected) => {
  expect(findingsOf(withOverride(text), 'schema/')).toMatchObject(expected);
});

test('an override file that cannot be read, and that no Application needs, does not stop lint', () => {
  const files = { 'api.yaml': documents(app('api', { path: 'api' })), [FILE]: '{}' };
  expect(wavesWithMode(folder(files), { [FILE]: 0 }, 'lint')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Not checked in full: ${FILE}`),
  });
});
