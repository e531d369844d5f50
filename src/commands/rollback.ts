import { dispatch } from '../analysis/releases/outcome';
import { rollBackGates, rollBackSources } from '../analysis/releases/rollback';
import { InputError } from '../base/errors';
import { didYouMean, quote } from '../base/text';
import type { ReleaseChange } from '../output/releases-text';
import { type ChangeOptions, changeReleases } from './releases/change';

export interface RollbackOptions extends Omit<ChangeOptions, 'names'> {
  readonly name: string;
  /** The only step to take back. */
  readonly step?: string;
}

/** Returns a unit to its previous release at once, and keeps the bad one from being promoted again. */
export function rollback({ name, step, ...options }: RollbackOptions): ReleaseChange {
  return changeReleases(
    { ...options, names: [name] },
    {
      decide(drafts) {
        for (const draft of drafts) {
          const steps = draft.unit.releasing.steps.map((one) => one.name);
          if (step !== undefined && !steps.includes(step))
            throw new InputError(
              `${draft.unit.name} has no step ${quote(step)}; ${didYouMean(step, steps)}Its steps are ${steps.join(', ')}.`,
            );
          dispatch(
            draft,
            (one) => rollBackSources(one, step),
            (one) => rollBackGates(one, step),
          );
        }
      },
    },
  );
}
