import { dig } from '../../../base/data';
import { quote } from '../../../base/text';
import { labelKeyFault } from '../../../kube/names';
import { type AnalysisUse, analysisUses } from '../analysis';
import type { RolloutSpec } from '../types/rollout';
import type { Refusal } from './refusal';

const ANALYSIS_CANNOT_START = 'The controller cannot start the analysis, so the update does not finish.';

/** A path that starts with `metadata` is read by Kubernetes' downward API, which knows only these forms. */
function isMetadataPath(fieldPath: string): boolean {
  const [, map, key] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(fieldPath) ?? [];
  if (map) return labelKeyFault(map === 'annotations' ? key.toLowerCase() : key) === undefined;
  return /^metadata\.(name|namespace|uid|labels|annotations)$/.test(fieldPath);
}

/** A path outside `metadata` is looked up in the live Rollout, which also has a status and a default for `replicas`. */
function mayLeadToValue(fieldPath: string, spec: RolloutSpec): boolean {
  const [top, ...inside] = fieldPath.split(/[.[\]]+/).filter(Boolean);
  if (top !== 'spec') return ['status', 'metadata', 'kind', 'apiVersion'].includes(top);
  const comesFromWorkload = spec.workloadRef && ['template', 'selector'].includes(inside[0]);
  if (inside[0] === 'replicas' || comesFromWorkload) return true;
  const value = dig(spec, ...inside);
  return value !== undefined && typeof value !== 'object';
}

function* validateFieldReference(use: AnalysisUse, index: number, spec: RolloutSpec): Iterable<Refusal> {
  const { name, valueFrom } = use.args[index];
  const fieldPath = valueFrom?.fieldRef?.fieldPath;
  if (fieldPath === undefined) return;
  // The controller prefers podTemplateHashValue. It checks an unused fieldRef only in a step.
  const isUsed = valueFrom?.podTemplateHashValue === undefined;
  const isInStep = use.type === 'step' || use.type === 'experiment';
  const path = [...use.path, 'args', index, 'valueFrom', 'fieldRef', 'fieldPath'];
  const opening = `takes the argument ${quote(name)} from ${quote(fieldPath)}`;
  if (fieldPath.startsWith('metadata')) {
    if ((isInStep || isUsed) && !isMetadataPath(fieldPath))
      yield {
        path,
        message: `${opening}, which the controller cannot read`,
        fix: "write metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'] or metadata.annotations['KEY'], with single quotes",
        consequence: isInStep ? undefined : ANALYSIS_CANNOT_START,
      };
    return;
  }
  if (isUsed && !mayLeadToValue(fieldPath, spec))
    yield {
      path,
      message: `${opening}, where it has no single value`,
      fix: 'name a field of the Rollout that contains text, a number or a boolean, such as spec.template.metadata.labels.app',
      missing: true,
      severity: 'warning',
      consequence: 'Unless the cluster adds that field, the analysis cannot start, or gets an empty argument.',
    };
}

/** Checks the analysis arguments that take their value from a field of the Rollout. */
export function* validateFieldReferences(spec: RolloutSpec): Iterable<Refusal> {
  for (const use of analysisUses(spec)) {
    for (const index of use.args.keys()) yield* validateFieldReference(use, index, spec);
  }
}
