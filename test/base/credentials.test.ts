import { expect, test } from 'vitest';
import {
  fileHoldsCredentials,
  isSecretAt,
  isSecretName,
  lineHoldsCredential,
  looksSecret,
  maskCredentials,
  maskCredentialsIn,
  maskCredentialsInMessage,
  removeCredentials,
} from '../../src/base/credentials';
import { checkProperty, textFrom } from '../support/properties';

test('isSecretName recognizes names of credentials, but not similar words', () => {
  const secretNames = ['DB_PASSWORD', 'apiKey', 'github.pat', 'authorization', 'stringData'];
  expect(secretNames.filter(isSecretName)).toEqual(secretNames);
  expect(['author', 'path', 'passive', 'keyboard', 'metadata'].filter(isSecretName)).toEqual([]);
});

test('isSecretAt looks at parent keys, at a name beside the value, and at the flag before it', () => {
  const document = {
    secrets: { db: 'x' },
    env: [
      { name: 'API_TOKEN', value: 'x' },
      { name: 'REGION', value: 'x' },
    ],
    args: ['--password', 'x', '--port', '80'],
  };
  expect(isSecretAt(document, ['secrets', 'db'])).toBe(true);
  expect(isSecretAt(document, ['env', 0, 'value'])).toBe(true);
  expect(isSecretAt(document, ['env', 1, 'value'])).toBe(false);
  expect(isSecretAt(document, ['args', 1])).toBe(true);
  expect(isSecretAt(document, ['args', 3])).toBe(false);
});

test.each([
  ['see https://bot:pw@example.com/a.git now', 'see https://***@example.com/a.git now'],
  ['https://token@example.com', 'https://***@example.com'],
  ['https://example.com/a?ref=main&token=abc', 'https://example.com/a?ref=main&token=***'],
])('maskCredentials masks %s', (text, masked) => {
  expect(maskCredentials(text)).toBe(masked);
});

test.each(['ssh://git@example.com/a.git', 'https://example.com:8443/a', 'oci://example.com:5000/web@sha256:abc1'])(
  'maskCredentials does not change %s',
  (text) => expect(maskCredentials(text)).toBe(text),
);

test('a password is removed completely, even if it contains characters that a URL must escape', () => {
  // waves reads `://` as the start of another URL, so it does not mask a password that contains those characters.
  const passwords = textFrom([...'ab1/@#?:%']).filter((text) => !text.includes('://'));
  checkProperty(passwords, (password) => {
    const url = `https://bot:p${password}@example.com/a.git`;
    expect(removeCredentials(url)).toBe('https://example.com/a.git');
    expect(maskCredentials(url)).toBe('https://***@example.com/a.git');
  });
});

test('maskCredentialsIn masks nested strings and keeps other values', () => {
  const data = { urls: ['https://a:b@example.com'], count: 1 };
  expect(maskCredentialsIn(data)).toEqual({ urls: ['https://***@example.com'], count: 1 });
});

test('fileHoldsCredentials distinguishes a Secret from a kind with a similar name', () => {
  expect(fileHoldsCredentials('kind: Secret')).toBe(true);
  expect(fileHoldsCredentials('url: https://a:b@example.com')).toBe(true);
  expect(fileHoldsCredentials('kind: SecretStore')).toBe(false);
});

test('looksSecret finds credentials inside a value, but not in the name of an image', () => {
  const secrets = ['password: x', 'app:pw@db', 'curl -u a:b', 'API_TOKEN=x', 'run --api-key x'];
  expect(secrets.filter(looksSecret)).toEqual(secrets);
  expect(['oauth2-proxy:v7', 'web:1@sha256:abc', 'REGION=eu'].filter(looksSecret)).toEqual([]);
});

test.each([
  ['`helm template --set db.password=x1 --set a=b` failed', '`helm template --set db.password=*** --set a=b` failed'],
  ['sent Authorization: Bearer abcdef123, got 401', 'sent Authorization: ***, got 401'],
  ['login --api-key x1 --user bot', 'login --api-key *** --user bot'],
  ['patch {"token":"x 1","name":"a"} failed', 'patch {"token":***,"name":"a"} failed'],
  ['Post "https://hooks.slack.com/services/T0/x1": EOF', 'Post "https://***": EOF'],
  ['failed to get token: connection refused', 'failed to get token: connection refused'],
  ['Basic authentication failed', 'Basic authentication failed'],
  ['secret "db" not found, secretName=db', 'secret "db" not found, secretName=db'],
])('maskCredentialsInMessage makes of %s', (text, masked) => {
  expect(maskCredentialsInMessage(text)).toBe(masked);
});

test('a line is hidden if it gives any credential its value, but not if it only refers to one', () => {
  const isHidden = (line) => lineHoldsCredential(line, 0, [line]);
  const hidden = [
    'privateKey: x',
    'valuse: {dbPass: x}',
    '"token":"x"',
    'url: https://hooks.slack.com/services/x',
    '- TOKEN=x',
  ];
  expect(hidden.filter(isHidden)).toEqual(hidden);
  const shown = [
    '- { key: env, operator: In }',
    'secretName: db',
    'passCredentials: true',
    'image: oauth2-proxy:v7',
    'auth:',
  ];
  expect(shown.filter(isHidden)).toEqual([]);
});
