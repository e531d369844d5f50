import { expect, test } from 'vitest';
import { forgeOf } from '../../src/repository/forge';
import { checkProperty, textFrom } from '../support/properties';

test.each([
  ['https://github.com/acme/shop.git', 'https://github.com/acme/shop/blob/c0/a%20b/%23c.yaml#L7'],
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop/blob/c0/a%20b/%23c.yaml#L7'],
  ['ssh://git@ssh.github.com:443/acme/shop', 'https://github.com/acme/shop/blob/c0/a%20b/%23c.yaml#L7'],
  ['https://ci:pa/ss@w0rd@gitlab.com/a/b/c.git/', 'https://gitlab.com/a/b/c/-/blob/c0/a%20b/%23c.yaml#L7'],
  ['https://t0ken@bitbucket.org/a/b?token=x', 'https://bitbucket.org/a/b/src/c0/a%20b/%23c.yaml#lines-7'],
  ['ssh://git@codeberg.org/a/b.git', 'https://codeberg.org/a/b/src/commit/c0/a%20b/%23c.yaml#L7'],
  ['http://git.example.com:8080/a/b', 'http://git.example.com:8080/a/b/blob/c0/a%20b/%23c.yaml#L7'],
  [
    'git@ssh.dev.azure.com:v3/org/team/shop',
    'https://dev.azure.com/org/team/_git/shop?path=/a%20b/%23c.yaml&version=GCc0&line=7&lineEnd=8&lineStartColumn=1&lineEndColumn=1',
  ],
])('the remote %s links to a line', (remote, url) => {
  expect(forgeOf(remote)?.pages?.file('c0', 'a b/#c.yaml', 7)).toBe(url);
});

test.each(['/home/me/shop.git', '../shop', 'file:///home/me/shop', 'C:/shop', 'javascript:alert(1)', 'ext::ssh host'])(
  'the remote %s gives neither a name nor a link',
  (remote) => expect(forgeOf(remote)).toBeUndefined(),
);

test('an alias of SSH gives a name, but no link', () => {
  expect(forgeOf('git@github.com-work:acme/shop.git')).toEqual({ name: 'acme/shop' });
});

test('no part of a password reaches the name or the link', () => {
  checkProperty(textFrom(['xyz', '/', '@', '#', '?', ':', '.com', '1', ' ']), (password) => {
    for (const remote of [`https://ci:${password}@github.com/a/b`, `ci:${password}@github.com:a/b`])
      expect(JSON.stringify(forgeOf(remote) ?? {})).not.toContain('xyz');
  });
});
