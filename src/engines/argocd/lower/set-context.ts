import type { Site } from '../../../base/position';
import type { Complain } from '../../../model/finding';
import type { Cluster, ClusterGroup } from '../../../model/inventory';
import type { ReleaseContext } from '../../../model/releasing';
import type { Settings } from '../../../model/settings';
import type { Strategy } from '../../../model/strategy';
import type { ApplicationSetStrategy } from '../types/application-set';

/** What lowering a set or a stack needs to know, other than its options. */
export interface SetContext {
  readonly name: string;
  readonly site: Site;
  readonly strategy?: Strategy;
  /** A strategy in Argo CD's own form, which is written unchanged. */
  readonly verbatim?: ApplicationSetStrategy;
  /** Set if the order is held in Git. */
  readonly releases?: ReleaseContext;
  readonly groups: readonly ClusterGroup[];
  /** The clusters of the inventory, if there is one. */
  readonly known?: readonly Cluster[];
  readonly settings: Settings;
  readonly complain: Complain;
}
