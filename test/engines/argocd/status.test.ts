import { expect, test } from 'vitest';
import { json } from '../../support/cli';
import { FAILED_SYNCS } from '../../support/failed-syncs';
import { folder, write } from '../../support/files';
import { application } from '../../support/manifests';

test.each(FAILED_SYNCS)('why agrees with the health check about a failed sync %s', (_, state, passes) => {
  const root = write(folder(), {
    'root.yaml': application('root', { path: 'apps' }),
    'apps/db.yaml': application('db'),
    'apps/api.yaml': application('api', { wave: 1 }),
    'status.txt': JSON.stringify({ ...JSON.parse(application('db')), ...state }),
  });
  const { blockedBy } = json(root, 'why', 'api', '--status', 'status.txt').explanations[0];
  const expected = passes ? [] : [/^wave 0 of root/, /^db .*sync/];
  expect(blockedBy.map(({ message }) => message)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});
