// Parts of the examples and near misses that several of Fleet's rules share.

import type { ExampleFiles } from '../../../model/rule';
import { chart, INVENTORY } from '../../samples';

/** The line of `STAGED_BUNDLE` that has its barrier. */
export const BARRIER_LINE =
  '    - { name: canary-done, maxUnavailable: 0, clusterSelector: { matchLabels: { env: canary } } }\n';

/** A bundle that lists its two canary clusters by name, and then has one barrier for both. */
export const BUNDLE_WITH_SHARED_BARRIER = chart(
  'web',
  `rolloutStrategy:
  partitions:
    - { name: first, maxUnavailable: 1, clusterName: canary-1 }
    - { name: second, maxUnavailable: 1, clusterName: canary-2 }
${BARRIER_LINE}    - { name: prod, maxUnavailable: 25%, clusterSelector: { matchLabels: { env: prod } } }
`,
);

/** A repository with one fleet.yaml, two canary clusters and four prod clusters. */
export function withInventory(fleetYaml: string): ExampleFiles {
  return { 'web/fleet.yaml': fleetYaml, ...INVENTORY };
}
