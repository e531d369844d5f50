import { dig, startsWith } from '../../base/data';
import { at, type Site } from '../../base/position';
import { quote } from '../../base/text';
import type { Document } from '../../kube/manifest';
import { conform } from '../../kube/schema';
import type { Complain } from '../../model/finding';
import { faultReport } from '../../model/schema-faults';
import type { SourceEditor } from '../../model/source-editor';
import { CANARY_PATH, ROLLOUT } from './kinds';
import type { CanarySpec, RolloutManifest, RolloutOptions, RolloutSpec } from './types/rollout';
import { validateRollout } from './validate/rollout';

type Threshold = CanarySpec['replicaProgressThreshold'];

function parseThreshold(threshold: unknown): Threshold {
  const isPercentage = typeof threshold === 'string' && /^[1-9]\d*%$/.test(threshold);
  if (isPercentage) return { type: 'Percent', value: Number.parseInt(threshold, 10) };
  const isCount = Number.isInteger(threshold) && Number(threshold) > 0;
  return isCount ? { type: 'Pods', value: Number(threshold) } : undefined;
}

/** Lowers `progressThreshold`, which is a percentage or a number of pods. The rules check whether it can be met. */
export function lowerThreshold(threshold: unknown, canary: unknown, site: Site, complain: Complain): Threshold {
  const { subject } = site.source;
  const consequence = 'The steps would not wait for the pods that were meant.';
  if (dig(canary, 'replicaProgressThreshold') !== undefined) {
    const message = `${subject} has both progressThreshold and replicaProgressThreshold`;
    complain({ rule: 'rollout/threshold', site, message, consequence, fix: 'keep one' });
    return undefined;
  }
  const lowered = parseThreshold(threshold);
  if (!lowered) {
    complain({
      rule: 'rollout/threshold',
      site,
      message: `progressThreshold of ${subject} is ${quote(threshold)}`,
      consequence,
      fix: "write a whole number above 0, or a whole percentage such as '90%'",
    });
  }
  return lowered;
}

/** Reports what is wrong in a strategy whatever Rollout uses it. A Rollout may still supply what is missing. */
export function checkStrategyAlone(strategy: RolloutSpec['strategy'], site: Site, complain: Complain): void {
  const manifest = { apiVersion: '', kind: '', metadata: {}, spec: { strategy } };
  const { value, faults } = conform<RolloutManifest>(ROLLOUT.schema, manifest);
  for (const fault of faults) {
    // The path starts with spec.strategy.canary or spec.strategy.blueGreen, which the user did not write.
    const path = fault.path.slice(CANARY_PATH.length);
    if (fault.kind === 'missing' && path.length === 1) continue;
    const rule = fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid';
    complain({ ...faultReport(site.source, { ...fault, path }), rule });
  }
  for (const { path, message, fix, missing, acceptedSince } of validateRollout(value.spec)) {
    const hasSchemaFault = faults.some((fault) => startsWith(fault.path, path));
    if (missing || acceptedSince || hasSchemaFault) continue;
    const consequence = 'The controller would refuse any Rollout that used this strategy.';
    complain({
      rule: 'rollout/invalid',
      site,
      message: `${site.source.subject} ${message}`,
      about: message,
      consequence,
      fix,
    });
  }
}

/** Lowers the fields that the YAML source adds to Rollouts. */
export function lowerRolloutSource(documents: readonly Document[], { edit, complain }: SourceEditor): void {
  const path = [...CANARY_PATH, 'progressThreshold'];
  for (const document of documents.filter((item) => ROLLOUT.has(item))) {
    const written = dig(document.raw, ...path);
    if (written === undefined) continue;
    // As in upstream's proposal for this field, a bare number is a percentage.
    const threshold = typeof written === 'number' ? `${written}%` : written;
    const origin = at(document, ...path);
    const value = lowerThreshold(threshold, dig(document.raw, ...CANARY_PATH), origin, complain);
    edit(document, { path });
    if (value) edit(document, { path: [...CANARY_PATH, 'replicaProgressThreshold'], value, origin });
  }
}

/** A Rollout's selector, which defaults to the labels of its template. */
export function selectorFor({ selector, template }: RolloutOptions): RolloutOptions['selector'] {
  return selector ?? (template?.metadata?.labels && { matchLabels: template.metadata.labels });
}
