import { initGates, initSources } from '../analysis/releases/init';
import { type Circumstances, type Draft, dispatch } from '../analysis/releases/outcome';
import { promoteGates } from '../analysis/releases/promote-gates';
import { promoteSources } from '../analysis/releases/promote-sources';
import { unique } from '../base/data';
import { InputError } from '../base/errors';
import { didYouMean, formatList, quote } from '../base/text';
import { keepsSources, type ReleasedUnit } from '../model/releasing';
import type { ReleaseChange } from '../output/releases-text';
import { type ChangeOptions, changeReleases } from './releases/change';

export interface PromoteOptions extends ChangeOptions {
  /** The gates to pass. */
  readonly approve?: readonly string[];
  readonly init?: boolean;
  readonly unchecked?: boolean;
  readonly allAtOnce?: boolean;
  /** Lets a release that was rolled back go on. */
  readonly retry?: boolean;
}

function checkFlags({ names = [], status, approve = [], init, unchecked, allAtOnce, retry }: PromoteOptions): void {
  const overrides = approve.length > 0 || unchecked || retry;
  if (allAtOnce && !unchecked) throw new InputError('--all-at-once skips every check, so it also needs --unchecked');
  if (init && overrides)
    throw new InputError('--init moves nothing, so it cannot go with --approve, --unchecked or --retry');
  if (overrides && names.length === 0)
    throw new InputError("--approve, --unchecked and --retry need the name of a unit. For all units, give '*'.");
  if (status === undefined && !init && !overrides)
    throw new InputError(
      'promote needs the live state: pass --status FILE, or pipe `kubectl get applications -A -o json` to --status -. To move without it, name a unit and add --unchecked.',
    );
}

function checkGates(drafts: readonly Draft[], approve: readonly string[]): void {
  const gates = unique(
    drafts.flatMap(({ unit }) => unit.releasing.steps.flatMap(({ name, manual }) => (manual ? name : []))),
  );
  const unknown = approve.find((name) => !gates.includes(name));
  if (unknown === undefined) return;
  const units = formatList(drafts.map(({ unit }) => unit.name));
  const advice =
    gates.length > 0 ? `${didYouMean(unknown, gates)}The gates are ${gates.join(', ')}.` : 'No step there is manual.';
  throw new InputError(`${quote(unknown)} is not a gate of ${units}; ${advice}`);
}

function requireNoTargetChanges(units: readonly ReleasedUnit[], { committedOf }: Circumstances): void {
  for (const unit of units) {
    const committed = committedOf(unit);
    const changed = committed && keepsSources(unit) ? unit.releasing.changedSince(committed) : [];
    if (changed.length > 0)
      throw new InputError(
        `--init must change no target, but ${formatList(changed)} would get another source than the committed output has. Undo the edit to the source of ${unit.name}, run this again, and then make the edit once more. Nothing was changed.`,
      );
  }
}

/** Makes every move that the strategies allow now, or with `init` records what each step runs today. */
export function promote(options: PromoteOptions): ReleaseChange {
  checkFlags(options);
  if (options.init) {
    const committed = (draft: Draft): ReturnType<Circumstances['committedOf']> =>
      draft.circumstances.committedOf(draft.unit);
    return changeReleases(options, {
      isInit: true,
      decide(drafts) {
        for (const draft of drafts)
          dispatch(
            draft,
            (one) => initSources(one, committed(one)),
            (one) => initGates(one, committed(one)),
          );
      },
      verify: requireNoTargetChanges,
    });
  }
  const { approve = [], unchecked, allAtOnce, retry } = options;
  const request = { approve, isUnchecked: unchecked, isAllAtOnce: allAtOnce, retries: retry };
  return changeReleases(options, {
    decide(drafts) {
      checkGates(drafts, approve);
      for (const draft of drafts)
        dispatch(
          draft,
          (one) => promoteSources(one, request),
          (one) => promoteGates(one, request),
        );
      if (unchecked && options.status !== undefined)
        drafts[0]?.notes.push('With --unchecked, the health in the status is ignored, and so is any soak.');
    },
  });
}
