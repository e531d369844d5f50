import { inferredEdgesOf } from '../analysis/resources/inferred';
import type { Explanation } from '../analysis/why';
import { explainName } from '../analysis/why';
import type { Unit } from '../model/unit';
import { circumstancesOf, type LiveOptions, readLiveToReport } from './live';
import type { ReadOptions } from './read';
import { readUnits } from './read';

export interface WhyOptions extends ReadOptions, LiveOptions {
  /** The name of a unit, a target or a cluster. */
  readonly name: string;
}

/** For each unit or target that has the name: what it waits for, and what waits for it. */
export function why(options: WhyOptions): Explanation[] {
  const { name } = options;
  const { units, graph, repository } = readUnits(options);
  const circumstances = circumstancesOf(repository, readLiveToReport(options), options);
  const { live } = circumstances;
  const loneUnits = (): readonly Unit[] => {
    const declared = graph.units.filter((unit) => unit.name === name && unit.type.readStatus);
    return declared.length > 0
      ? declared
      : repository.engines().flatMap((engine) => (live && engine.liveUnits?.(live, name)) ?? []);
  };
  return explainName(name, { units, graph, circumstances, loneUnits, inferred: () => inferredEdgesOf(repository) });
}
