import { quote } from '../../base/text';
import { acceptedStatesText } from '../../model/edge';
import type { Step } from '../../model/step';
import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Link, Links, Subject } from './links';
import { link } from './links';

/** A clause that says what is special about the wait for a step. `isEarlier` says that the step comes before the subject's own. */
function remarkOn(unit: UnitOutline, { targets, isGate, overlapsNext, limit }: Step, isEarlier: boolean): string {
  if (isGate) return `, a gate that a person must ${unit.promotion ? 'approve' : 'sync'}`;
  if (targets.length > 0 && targets.every((name) => unit.unawaited?.includes(name)))
    return ', which is applied first, although nothing waits for it to finish';
  if (!overlapsNext || !isEarlier) return '';
  const verb = limit.value === 1 ? 'is' : 'are';
  return `, until at most ${limit.value} of its ${unit.type.words.targets} ${verb} not ready`;
}

/** What the whole unit, or its steps up to the one at `own`, wait for apart from earlier steps. */
function unitWaits(unit: UnitOutline, own: number | undefined, graph: UnitGraph): Link[] {
  const { name, closedGate, isPaused, type } = unit;
  const links = graph.stepWaitsOf(unit, own).map((edge) => {
    const awaited = `the ${type.words.awaited} ${edge.text} to be ${acceptedStatesText(edge)}`;
    return link(`${awaited}, before ${edge.from.step} of ${name}`, edge.at);
  });
  if (closedGate && (own === undefined || isPaused))
    links.push(
      link(
        `the ${closedGate.isSoak ? 'soak before' : 'approval of'} step ${quote(closedGate.step)} of ${name}, with the digest ${closedGate.digest}`,
        unit.at,
      ),
    );
  else if (isPaused) links.push(link(`a person to unpause ${name}`, unit.at));
  return links;
}

/** What a target waits for once its own step is open. */
function waitsWithinStep(unit: UnitOutline, { name, targets, isGate, limit, at }: Step, target: string): Link[] {
  const step = `${unit.type.words.step(name)} of ${unit.name}`;
  const ahead = targets.slice(0, targets.indexOf(target));
  const links: Link[] = [];
  if (isGate) links.push(link(`a person to ${unit.promotion ? 'approve' : 'sync'} it: ${step} is a gate`, at));
  const keepsLimit = unit.promotion ? !unit.promotion.components : !isGate;
  if (keepsLimit && limit.value !== null && ahead.length >= limit.value)
    links.push(
      link(`a free slot: ${step} updates ${limit.value} at a time, in name order, and these come first`, at, ahead),
    );
  if (unit.manual?.includes(target)) links.push(link(unit.type.words.manual.wait, unit.at));
  return links;
}

/** The steps before and after a subject, and the gates and limits on the way. */
export function stepLinks({ unit, target }: Subject, graph: UnitGraph): Links {
  const { steps, type } = unit;
  if (target !== undefined && unit.unmatched.includes(target))
    return { before: [link(`nothing will ever start it: it is not in any step of ${unit.name}`, unit.at)], after: [] };
  const own = target === undefined ? -1 : steps.findIndex(({ targets }) => targets.includes(target));
  const startsAtOnce = target !== undefined && graph.startedAtOnceIn(unit).includes(target);
  const linkTo = (index: number): Link => {
    const step = steps[index];
    const isEarlier = index < own;
    const selector = unit.targets.unknown && step.selector ? ` (${step.selector})` : '';
    const when = isEarlier && startsAtOnce ? ', on a first install only' : '';
    const message = `${type.words.step(step.name)} of ${unit.name}${selector}${remarkOn(unit, step, isEarlier)}${when}`;
    return link(message, step.at, type.stepsHold === 'progress' ? [] : step.targets);
  };
  const used = [...steps.keys()].filter((index) => steps[index].targets.length > 0 || unit.targets.unknown);
  if (target === undefined || own < 0)
    return { before: [...used.map(linkTo), ...unitWaits(unit, undefined, graph)], after: [] };
  const earlier = used.filter((index) => index < own);
  const later = unit.unawaited?.includes(target) ? [] : used.filter((index) => index > own);
  return {
    before: [...earlier.map(linkTo), ...unitWaits(unit, own, graph), ...waitsWithinStep(unit, steps[own], target)],
    after: later.map(linkTo),
  };
}
