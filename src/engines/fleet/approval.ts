import { sorted, unlessEmpty } from '../../base/data';
import type { Intent } from '../../model/intent';
import type { Rollout, Stage } from '../../model/rollout';
import { intendedLimit, intendedStep } from '../../model/strategy';
import type { Member } from './clusters';

/**
 * A bundle as synth would write it with further gates approved. The steps behind a gate are not in its fleet.yaml,
 * so they come from the declared ones, each behind a barrier.
 */
export function withGatesApproved(
  rollout: Rollout,
  { steps: declared = [], gate }: Intent,
  targets: readonly Member[],
  isApproved: (names: readonly string[]) => boolean,
): Rollout {
  const from = declared.findIndex(({ name }) => name === gate?.step);
  if (!gate || from < 0) return rollout;
  const closed = declared.map(({ name, manual }, index) => index >= from && manual && !isApproved([name]));
  const until = closed.includes(true) ? closed.indexOf(true) : declared.length;
  if (until === from) return rollout;

  const namesWhere = (test: (home: number) => boolean): string[] =>
    sorted(targets.filter((member) => test(intendedStep(declared, member))).map(({ cluster }) => cluster.name));
  // A gate on the first step leaves that step in the file, and pauses the bundle.
  const steps: Stage[] = from === 0 ? [] : [...rollout.steps];
  for (let index = from; index < until; index++) {
    const { name } = declared[index];
    const members = namesWhere((home) => home === index);
    if (index > 0) {
      const earlier = namesWhere((home) => home >= 0 && home < index);
      steps.push({
        name: `${declared[index - 1].name}-done`,
        targets: earlier,
        limit: 0,
        barrier: true,
        at: rollout.at,
      });
    }
    steps.push({ name, targets: members, limit: intendedLimit(declared[index], members.length), at: rollout.at });
  }
  return {
    ...rollout,
    steps,
    paused: from === 0 ? undefined : rollout.paused,
    gate: until < declared.length ? { step: declared[until].name, digest: gate.digest } : undefined,
    awaitingApproval: unlessEmpty(namesWhere((home) => home >= until)),
  };
}
