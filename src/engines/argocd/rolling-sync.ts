import { quote } from '../../base/text';
import { labelOf } from '../../kube/selector';
import type { IntOrString, Labels } from '../../kube/types';
import type { ApplicationSpec } from './types/application';
import type { ApplicationSetSpec, RollingSyncStep } from './types/application-set';

/** The steps that the controller follows: none unless the type is spelt exactly so. */
export function rollingSteps({ strategy }: ApplicationSetSpec): readonly RollingSyncStep[] {
  return (strategy?.type === 'RollingSync' && strategy.rollingSync?.steps) || [];
}

/** Unlike a Kubernetes selector, any operator but `In` is true where the label is absent, and an unknown one false where it is there. */
export function selects({ matchExpressions = [] }: RollingSyncStep, labels: Labels | undefined): boolean {
  return matchExpressions.every(({ key = '', operator, values = [] }) => {
    const value = labelOf(labels, key);
    if (value === undefined) return operator !== 'In';
    return operator === 'In' ? values.includes(value) : operator === 'NotIn' && !values.includes(value);
  });
}

export function wholePercent(maxUpdate: IntOrString): number | undefined {
  return typeof maxUpdate === 'string' && /^[-+]?\d+%$/.test(maxUpdate) ? Number.parseInt(maxUpdate, 10) : undefined;
}

/** What the controller makes of `maxUpdate` over `total` Applications, and how. */
export function stepLimit(
  maxUpdate: IntOrString | undefined,
  total: number,
): { limit: number | null; arithmetic?: string } {
  if (typeof maxUpdate !== 'string') return { limit: maxUpdate ?? null };
  const percent = wholePercent(maxUpdate);
  if (percent === undefined) return { limit: 1, arithmetic: `${quote(maxUpdate)} is misread as 1` };
  const share = Math.floor((percent * total) / 100);
  if (share >= 1 || maxUpdate === '0%') return { limit: share, arithmetic: `${maxUpdate} of ${total} is ${share}` };
  return { limit: 1, arithmetic: `${maxUpdate} of ${total} is raised to 1` };
}

export function syncsByItself({ syncPolicy }: ApplicationSpec): boolean {
  return syncPolicy?.automated !== undefined && syncPolicy.automated.enabled !== false;
}
