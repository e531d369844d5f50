import { append, unique } from '../base/data';
import type { Simulator } from './simulator';

/**
 * The step to approve, by the id of each unit that nothing but a gate has stopped. The gate may be the unit's own, or
 * that of a unit which it waits for, at any depth.
 */
export function awaitedApprovals(simulator: Simulator): Map<string, string> {
  const { records } = simulator;
  const approvals = new Map<string, string>();
  const waiters = new Map<string, string[]>();
  /** For each unit, how many of the units that it waits for are not yet known to stand at a gate. */
  const unexplained = new Map<string, { count: number; approval?: string; firstAwaited: string }>();
  for (const [id, record] of records) {
    const waits = simulator.waitsOf(record);
    if (waits.length === 0 || waits.some((wait) => (wait.approval ?? wait.awaitedUnit) === undefined)) continue;
    const awaited = unique(
      waits.flatMap(({ approval, awaitedUnit = [] }) => (approval === undefined ? awaitedUnit : [])),
    );
    const { approval } = waits[0];
    if (awaited.length === 0 && approval !== undefined) approvals.set(id, approval);
    unexplained.set(id, { count: awaited.length, approval, firstAwaited: awaited[0] });
    for (const other of awaited) append(waiters, other, id);
  }
  // The loop also visits the entries that it adds. Units that wait for each other in a cycle are never added.
  for (const id of approvals.keys()) {
    for (const waiter of waiters.get(id) ?? []) {
      const entry = unexplained.get(waiter);
      if (!entry || --entry.count > 0) continue;
      approvals.set(waiter, entry.approval ?? approvals.get(entry.firstAwaited) ?? '');
    }
  }
  return approvals;
}
