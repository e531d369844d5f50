import { type Arc, cyclesOf } from '../base/graph';
import type { Site } from '../base/position';
import type { Report } from './finding';

/** An edge that a user wrote. */
export interface Dependency<N extends { readonly name: string }> extends Arc<N> {
  readonly site: Site;
}

/** A report for each cycle, with its whole path and the position of every edge. */
export function cycleReports<N extends { readonly name: string }>(edges: readonly Dependency<N>[]): Report[] {
  return cyclesOf<N, Dependency<N>>(edges).map(([first, ...rest]) => {
    const names = [first.from, first.to, ...rest.map((edge) => edge.to)].map((node) => node.name).join(' -> ');
    const note = (edge: Dependency<N>): string =>
      `${edge.from.name} depends on ${edge.from === edge.to ? 'itself' : edge.to.name}`;
    return {
      site: first.site,
      message: `dependency cycle: ${names}`,
      about: names,
      note: note(first),
      related: rest.map((edge) => ({ site: edge.site, note: note(edge) })),
      ...(rest.length === 0 && {
        fix: 'remove the dependency, or narrow its selector so that it no longer matches its own object',
      }),
    };
  });
}
