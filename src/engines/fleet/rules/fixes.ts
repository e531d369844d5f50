// The advice that several of Fleet's rules give.

import { quote } from '../../../base/text';
import type { BundleUnit } from '../read-bundles';

export const ADD_BARRIER_FIX =
  'follow it with a barrier: a second partition with the same criteria and `maxUnavailable: 0`';
export const NO_TOLERANCE_FIX = 'set `maxUnavailablePartitions` to 0, or remove it';
export const ADD_CRITERION_FIX = 'add a criterion; `clusterSelector: {}` matches every cluster';

/** How to make a bundle wait for the partition with this name. */
export function barrierFix(name: string, { detail }: BundleUnit): string {
  const tolerance = detail.maxUnavailablePartitions ? ', and set `maxUnavailablePartitions` to 0' : '';
  return `follow ${quote(name)} with a second partition that has the same criteria and \`maxUnavailable: 0\`${tolerance}. (With 0 on ${quote(name)} itself, no update would ever start.)`;
}
