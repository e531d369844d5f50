import { expect, test } from 'vitest';
import { repositoryKey } from '../../src/repository/git';

test.each([
  'https://git.example.com/team/platform',
  'https://bot:secret@Git.Example.com/team/platform.git/',
  'ssh://git@git.example.com:2222/team/platform.git',
  'git@git.example.com:team/platform.git',
])('%s has the same key as the other forms of the URL', (url) => {
  expect(repositoryKey(url)).toBe('git.example.com/team/platform');
});
