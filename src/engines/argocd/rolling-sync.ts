import { labelOf } from '../../kube/selector';
import type { IntOrString, Labels } from '../../kube/types';
import type { Limit } from '../../model/limit';
import { fixedLimit, NO_LIMIT } from '../../model/limit';
import type { ApplicationSpec } from './types/application';
import type { ApplicationSetSpec, RollingSyncStep } from './types/application-set';

/** The steps that the controller follows: none unless the type is exactly `RollingSync`. */
export function rollingStepsOf({ strategy }: ApplicationSetSpec): readonly RollingSyncStep[] {
  return (strategy?.type === 'RollingSync' && strategy.rollingSync?.steps) || [];
}

/**
 * Whether a step selects an Application with these labels. This differs from a Kubernetes selector: if the label is
 * missing, every operator except `In` matches. If the label is there, an unknown operator does not match.
 */
export function selects({ matchExpressions = [] }: RollingSyncStep, labels: Labels | undefined): boolean {
  return matchExpressions.every(({ key = '', operator, values = [] }) => {
    const value = labelOf(labels, key);
    if (value === undefined) return operator !== 'In';
    if (operator === 'In') return values.includes(value);
    return operator === 'NotIn' && !values.includes(value);
  });
}

export function wholePercent(maxUpdate: IntOrString): number | undefined {
  return typeof maxUpdate === 'string' && /^[-+]?\d+%$/.test(maxUpdate) ? Number.parseInt(maxUpdate, 10) : undefined;
}

/** The limit that the controller computes from `maxUpdate`, for a step with `total` Applications. */
export function stepLimit(maxUpdate: IntOrString | undefined, total: number): Limit {
  if (maxUpdate === undefined) return NO_LIMIT;
  if (typeof maxUpdate === 'number') return fixedLimit(maxUpdate);
  const percent = wholePercent(maxUpdate);
  if (percent === undefined) return { written: maxUpdate, isDefault: false, value: 1, derivation: { type: 'misread' } };
  const share = Math.floor((percent * total) / 100);
  const isRaised = share < 1 && maxUpdate !== '0%';
  return {
    written: maxUpdate,
    isDefault: false,
    value: isRaised ? 1 : share,
    derivation: { type: 'percentage', of: total, isRaised },
  };
}

export function hasAutomatedSync({ syncPolicy }: ApplicationSpec): boolean {
  return syncPolicy?.automated !== undefined && syncPolicy.automated.enabled !== false;
}

/** Whether an Application prunes by itself. RollingSync keeps this setting in the syncs that it starts. */
export function prunes(spec: ApplicationSpec): boolean {
  return hasAutomatedSync(spec) && Boolean(spec.syncPolicy?.automated?.prune);
}
