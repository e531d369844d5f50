import { cached, isData, sortedBy } from '../../src/base/data';
import { at } from '../../src/base/position';
import { quote } from '../../src/base/text';
import type { ClusterGroup, Inventory } from '../../src/model/inventory';
import { type RolloutStrategyProps, readStrategy, type Strategy } from '../../src/model/strategy';
import type { Declaration } from './declaration';
import type { Pass } from './pass';
import { GROUPS, INVENTORY, STRATEGY } from './roles';

export const inventoryOf = cached((pass: Pass): Inventory | undefined => {
  const [first, ...others] = pass.all(INVENTORY);
  for (const { declaration } of others) {
    pass.complain({
      rule: 'synth/invalid',
      site: at(declaration),
      message: 'an app has one Inventory, and this is a second',
      fix: 'list all clusters in one',
      related: [{ site: at(first.declaration), note: 'the first' }],
    });
  }
  return first?.load();
});

/** The groups of the app's FleetRepos. */
export const declaredGroups = cached((pass: Pass): ClusterGroup[] =>
  sortedBy(
    pass.all(GROUPS).flatMap(({ groups }) => groups(pass)),
    ({ name, namespace }) => `${name}/${namespace}`,
  ),
);

export function groupsOf(pass: Pass): ClusterGroup[] {
  return [...declaredGroups(pass), ...(inventoryOf(pass)?.groups ?? [])];
}

/** Every RolloutStrategy is checked once, used or not. */
export const sharedStrategies = cached(
  (pass: Pass) =>
    new Map(
      pass.all(STRATEGY).map((shared) => [shared, readStrategy(shared.props, at(shared.declaration), pass.complain)]),
    ),
);

/** The strategy that a construct was given, as a RolloutStrategy or inline. Undefined if it is unsound. */
export function strategyOf(
  pass: Pass,
  given: unknown,
  user: Declaration,
): (Strategy & { readonly shared?: string }) | undefined {
  const shared = STRATEGY.of(given);
  if (shared) {
    const known = sharedStrategies(pass);
    const strategy = known.has(shared)
      ? known.get(shared)
      : readStrategy(shared.props, at(shared.declaration), pass.complain);
    return strategy && { ...strategy, shared: shared.path };
  }
  if (isData(given)) return readStrategy(given as RolloutStrategyProps, at(user), pass.complain);
  if (given !== undefined)
    pass.complain({
      rule: 'strategy/invalid',
      site: at(user),
      message: `the strategy of ${user.subject} is ${quote(given)}`,
      fix: 'pass a RolloutStrategy, or { steps: [...] }',
      isFatal: true,
    });
  return undefined;
}
