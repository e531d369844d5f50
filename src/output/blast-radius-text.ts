import type { UnitOutline } from '../model/unit';
import type { BlastRadius } from '../model/unit-type';
import { formatTargetCount } from '../model/words';

/** Why steps can race. Each follows "the steps" in a sentence. */
export const RACE_CAUSES = { branch: 'follow one branch', 'shared-pin': 'share one pinned revision' };

/** If the steps can race, the number for a race is always given beside the number that assumes order. */
export function blastRadiusText(
  { type, race }: UnitOutline,
  { update, inRace, firstInstall, total }: BlastRadius,
): string {
  const reach = `a bad update reaches ${update} of ${formatTargetCount(type.words, total)}`;
  if (!race || inRace === update) return `${reach}, and a bad first install reaches ${firstInstall}`;
  const install = `A bad first install reaches ${firstInstall}.`;
  if (type.stepsHold === 'units')
    return `${reach} if it edits their manifests. It reaches up to ${inRace} if it is a commit to a branch that they follow, because sync waves do not hold that back. ${install}`;
  const gates = race.passesGate ? ', which can also pass gates' : '';
  return `${reach} in order, and up to ${inRace} in a race${gates}. The steps race because they ${RACE_CAUSES[race.cause]}. ${install}`;
}
