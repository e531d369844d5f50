import { expect, test } from 'vitest';
import { isObsoleteFailure } from '../../../src/engines/argocd/failed-sync';
import { FAILED_SYNCS } from '../../support/failed-syncs';

test.each(FAILED_SYNCS)('whether a failed sync %s still counts', (_, { status }, isObsolete) => {
  expect(isObsoleteFailure(status)).toBe(isObsolete);
});
