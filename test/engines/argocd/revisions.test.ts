import { expect, test } from 'vitest';
import { assumedTags, raceAmong } from '../../../src/engines/argocd/revisions';
import { isPinned } from '../../../src/model/revision';
import { step } from '../../support/units';

test.each(['3f2a9c1', 'v1.2.3', '1.2.3-rc.1', 'web/v1.2.0', 'sha256:ab12'])('%s is pinned', (revision) => {
  expect(isPinned(revision)).toBe(true);
});

test.each(['main', 'HEAD', '', '1.2.*', '^1.2.0'])('%j is not pinned', (revision) => {
  expect(isPinned(revision)).toBe(false);
});

test('a short version is an assumed tag only if several steps share it', () => {
  const steps = ['v2', 'v2', 'v3', 'v1.0.0', 'v1.0.0'].map((revision) => ({ revisions: [revision] }));
  expect(assumedTags(steps)).toEqual(['v2']);
});

/** A step whose two Applications are both at `targetRevision`. */
function stepAt(name, targetRevision, limit) {
  return {
    step: step(name, [`${name}-1`, `${name}-2`], limit),
    sources: [{ repoURL: 'https://git.example.com/web', targetRevision }],
  };
}

test.each([
  ['main', 'main', 'branch'],
  ['HEAD', 'refs/heads/main', 'branch'],
  ['1.*', '>=1.2.0', 'branch'],
  ['v1.2.3', 'v1.2.3', 'shared-pin'],
  ['1.*', '2.*', undefined],
  ['dev', 'main', undefined],
  ['v1.2.4', 'v1.2.3', undefined],
])('the cause of a race between %s and %s is %s', (first, second, cause) => {
  expect(raceAmong([stepAt('dev', first), stepAt('prod', second)], false)?.cause).toBe(cause);
});

test('equal pins do not race if each step has its own', () => {
  expect(raceAmong([stepAt('dev', 'v1.2.3'), stepAt('prod', 'v1.2.3')], true)).toBeUndefined();
});

test("a race reaches as many of a later step's targets as its limit allows", () => {
  expect(raceAmong([stepAt('dev', 'main'), stepAt('prod', 'main', 1)], false).targets).toEqual(['prod-1']);
});
