// Says what is wrong with a status, or with the targets in it.

import { groupBy } from '../../base/data';
import { spanText, timeText } from '../../base/duration';
import { formatList, quote } from '../../base/text';
import { latestOf } from '../../model/live';
import { isBlind, type Member, type Observation } from '../../model/releasing';
import type { Live } from '../../model/status';
import { formatTargetCount, type Words } from '../../model/words';
import { shareCauses } from '../causes';
import type { Wait } from './outcome';

export interface Observed {
  readonly member: Member;
  readonly observation: Observation;
}

type Explanation = Pick<Wait, 'reason' | 'message' | 'targets' | 'causes' | 'next'>;

const NEW_STATUS = 'take a new status, or raise --max-age if the controller looks at its objects less often';

/** Why a status is no evidence at all about a unit, if it is none. */
export function whyUseless(all: readonly Observed[], words: Words, live: Live): Explanation | undefined {
  if (live.documents.length === 0)
    return {
      reason: 'empty-status',
      message: 'the status is empty',
      next: 'check that kubectl succeeded, and which context it uses',
    };
  if (!all.every(({ observation }) => isBlind(observation))) return undefined;
  const stale = all.filter(({ observation }) => observation.state === 'stale');
  if (stale.length > 0) {
    const age = spanText(live.now - (latestOf(stale.map(({ observation }) => observation.since)) ?? 0));
    return {
      reason: 'stale-status',
      message: `the status is stale: its ${words.targets} were last looked at ${age} ago`,
      next: NEW_STATUS,
    };
  }
  const foreign = all.find(({ observation }) => observation.state === 'other-installation');
  const next = 'check which context kubectl uses, and that the inventory is that of this installation';
  const detail = foreign
    ? `for ${foreign.member.name}, ${foreign.observation.summary}`
    : `it has none of its ${words.targets}`;
  const guess = foreign ? 'is' : 'may be';
  return { reason: 'other-installation', message: `the status ${guess} from another installation: ${detail}`, next };
}

/** For a soak that ends after the time that the status shows. */
export function explainSoak(step: string, end: number, now: number): Explanation {
  const message = `step ${quote(step)} soaks until ${timeText(end)}`;
  return end > now
    ? { reason: 'soak', message: `${message}, which is in ${spanText(end - now)}` }
    : { reason: 'soak', message: `${message}, and the status is from before that`, next: 'take a new status' };
}

/** The worst comes first. */
const STATES = ['failed', 'other-installation', 'stale', 'missing', 'updating'] as const;

function stateText(state: (typeof STATES)[number], { summary, isUnapplied }: Observation): string {
  switch (state) {
    case 'failed':
      return 'failed';
    case 'other-installation':
      return `from another installation (${summary})`;
    case 'stale':
      return 'stale in the status';
    case 'missing':
      return 'not in the status';
    default:
      return isUnapplied ? 'not yet given what Git says' : 'not healthy yet';
  }
}

function adviceFor(state: (typeof STATES)[number], { isUnapplied }: Observation): string | undefined {
  if (state === 'stale') return NEW_STATUS;
  if (state === 'missing' || state === 'other-installation')
    return 'correct the inventory, hold those targets, or give the step `tolerate`';
  return isUnapplied ? 'commit and merge the output, let the controller apply it, and take a new status' : undefined;
}

/** Describes targets that are not healthy, such as "2 Applications are not healthy yet (a, b)". */
export function explainUnfinished(unfinished: readonly Observed[], words: Words): Explanation {
  const byState = groupBy(unfinished, ({ observation }) => observation.state);
  const present = STATES.flatMap((state) => {
    const group = byState.get(state);
    return group ? [{ state, group }] : [];
  });
  const parts = present.map(({ state, group }) => {
    const isOne = group.length === 1;
    const verb = state === 'failed' ? (isOne ? 'has' : 'have') : isOne ? 'is' : 'are';
    const names = formatList(
      group.map(({ member }) => member.name),
      3,
    );
    return `${formatTargetCount(words, group.length)} ${verb} ${stateText(state, group[0].observation)}: ${names}`;
  });
  const [{ state, group }] = present;
  const reasons = {
    failed: 'failed',
    'other-installation': 'other-installation',
    stale: 'stale-status',
    missing: 'missing',
    updating: 'updating',
  } as const;
  return {
    reason: reasons[state],
    message: parts.join('; '),
    targets: present.flatMap((one) => one.group.map(({ member }) => member.name)),
    causes: shareCauses(present.flatMap((one) => one.group.flatMap(({ observation }) => observation.causes?.() ?? []))),
    next: adviceFor(state, group[0].observation),
  };
}
