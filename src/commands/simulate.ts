import type { IdlePattern } from '../analysis/scenario';
import { targetGlobs, whyIdle, withApprovals, withoutOverruledAssumptions } from '../analysis/scenario';
import type { Simulation } from '../analysis/simulate';
import { connectedUnits, simulateUnits } from '../analysis/simulate';
import { once } from '../base/data';
import { quote, shellWord } from '../base/text';
import type { ReadOptions } from './read';
import { readUnits } from './read';

export interface SimulateOptions extends ReadOptions {
  /** Globs for the targets on which the release fails, and for those that never apply it. */
  readonly fail?: readonly string[];
  readonly offline?: readonly string[];
  /** Globs for the gates that a person passes. */
  readonly approve?: readonly string[];
  readonly firstInstall?: boolean;
}

function idlePatternText(pattern: string, idle: IdlePattern): string {
  if (idle.cause === 'no-target')
    return `${quote(pattern)} matches no target of these units; \`waves plan\` lists them`;
  return `${quote(pattern)} is behind a gate of ${idle.unit}, so it has no effect there; add --approve ${shellWord(idle.gate)}`;
}

/** Simulates the rollout of one release in each unit, round by round. */
export function simulate(options: SimulateOptions): Simulation[] {
  const { fail = [], offline = [], approve = [], firstInstall, onWarning } = options;
  const read = readUnits(options);
  const { graph, unused } = withApprovals(read.graph, approve);
  for (const pattern of unused)
    onWarning?.(`--approve ${quote(pattern)} matches no gate; \`waves plan\` lists the steps`);

  const selected = new Set(read.units.map(({ id }) => id));
  const wanted = graph.planned.filter(({ id }) => selected.has(id));
  const results = simulateUnits(wanted, graph, {
    firstInstall,
    fails: targetGlobs(fail),
    isOffline: targetGlobs(offline),
  });

  const patterns = [...fail, ...offline];
  const involved = once(() => connectedUnits(wanted, graph.planned, graph).flat());
  for (const pattern of patterns) {
    const namesItsUnit = pattern.includes('/');
    const idle = whyIdle(pattern, namesItsUnit ? graph.planned : involved(), graph, results);
    if (idle) onWarning?.(idlePatternText(pattern, idle));
  }
  return results.map((result) => ({ ...result, unit: withoutOverruledAssumptions(result.unit, graph, patterns) }));
}
