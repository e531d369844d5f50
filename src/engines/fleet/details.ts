import type { Step } from '../../model/step';
import type { UnitOutline } from '../../model/unit';
import type { Checkpoint } from '../../model/unit-type';

/** A partition as Fleet computes it. */
export interface ResolvedPartition extends Checkpoint {
  /** It starts nothing, and only waits for the clusters of earlier partitions. */
  readonly isBarrier?: boolean;
}

/** The facts about a bundle that only the Fleet engine reads. */
export interface BundleDetail {
  /** In Fleet's order, with the barriers. */
  readonly partitions: readonly ResolvedPartition[];
  /** The limits for the whole bundle. All are absent if Fleet cannot read one. `maxUnavailable` also needs an inventory. */
  readonly maxUnavailable?: number;
  readonly maxUnavailablePartitions?: number;
  readonly maxNew?: number;
}

export interface BundleStepDetail {
  /** The index of the step's partition in `partitions`. */
  readonly partitionIndex: number;
}

export type BundleOutline = UnitOutline<BundleDetail, BundleStepDetail>;
export type BundleStep = Step<BundleStepDetail>;
