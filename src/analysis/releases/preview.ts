// What `waves promote` would do now, for the commands that only report.

import type { ReleasedUnit } from '../../model/releasing';
import { type Circumstances, Draft, dispatch } from './outcome';
import { promoteGates } from './promote-gates';
import { promoteSources } from './promote-sources';

export function previewPromotion(unit: ReleasedUnit, circumstances: Circumstances): Pick<Draft, 'moves' | 'waits'> {
  const draft = new Draft(unit, circumstances);
  if (unit.releasing.isInitialized())
    dispatch(
      draft,
      (one) => promoteSources(one, {}),
      (one) => promoteGates(one, {}),
    );
  return draft;
}
