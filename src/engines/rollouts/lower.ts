import { dig } from '../../base/data';
import { at, type Site } from '../../base/position';
import { quote } from '../../base/text';
import type { Document } from '../../kube/manifest';
import type { IntOrString, KubernetesObject } from '../../kube/types';
import type { Complain } from '../../model/finding';
import type { SourceEditor } from '../../model/source-editor';
import { CANARY_PATH, ROLLOUT } from './kinds';
import type { BlueGreenSpec, CanarySpec, RolloutOptions, RolloutSpec } from './types/rollout';

export interface SourceCanary extends CanarySpec {
  /** The percentage of a step's canary pods that must be available: 90, or "90%". */
  progressThreshold?: IntOrString;
}

export interface SourceRolloutSpec extends RolloutSpec {
  strategy?: { canary?: SourceCanary; blueGreen?: BlueGreenSpec };
}
export interface SourceRollout extends KubernetesObject {
  spec: SourceRolloutSpec;
}

/** A percentage, or a count of pods, as upstream's field. Whether it can be met is for the rules to say. */
export function lowerThreshold(
  threshold: unknown,
  canary: unknown,
  site: Site,
  complain: Complain,
): CanarySpec['replicaProgressThreshold'] {
  const refuse = (message: string, fix: string): undefined =>
    void complain({
      rule: 'rollout/threshold',
      site,
      message,
      consequence: 'The steps would not wait for the pods that were meant.',
      fix,
    });
  if (dig(canary, 'replicaProgressThreshold') !== undefined)
    return refuse(`${site.source.subject} has both progressThreshold and replicaProgressThreshold`, 'keep one');
  if (typeof threshold === 'string' && /^[1-9]\d*%$/.test(threshold))
    return { type: 'Percent', value: Number.parseInt(threshold, 10) };
  if (Number.isInteger(threshold) && Number(threshold) > 0) return { type: 'Pods', value: Number(threshold) };
  return refuse(
    `progressThreshold of ${site.source.subject} is ${quote(threshold)}`,
    "write a whole number above 0, or a whole percentage such as '90%'",
  );
}

export function lowerRolloutSource(documents: readonly Document[], { edit, complain }: SourceEditor): void {
  const path = [...CANARY_PATH, 'progressThreshold'];
  for (const document of documents.filter((item) => ROLLOUT.has(item) && dig(item.raw, ...path) !== undefined)) {
    const written = dig(document.raw, ...path);
    const origin = at(document, ...path);
    // As upstream proposed the field, a bare number is a percentage.
    const value = lowerThreshold(
      typeof written === 'number' ? `${written}%` : written,
      dig(document.raw, ...CANARY_PATH),
      origin,
      complain,
    );
    edit(document, { path });
    if (value) edit(document, { path: [...CANARY_PATH, 'replicaProgressThreshold'], value, origin });
  }
}

/** A Rollout's selector, which defaults to the labels of its template. */
export function selectorFor({ selector, template }: RolloutOptions): RolloutOptions['selector'] {
  return selector ?? (template?.metadata?.labels && { matchLabels: template.metadata.labels });
}
