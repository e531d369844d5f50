import { dig } from '../../../base/data';
import { quote } from '../../../base/text';
import { labelKeyFault } from '../../../kube/names';
import { analysisUses } from '../analysis';
import type { RolloutSpec } from '../types/rollout';
import type { Refusal } from './refusal';

const NO_RUN = 'The controller cannot start the analysis, so the update does not finish.';

/** A path that starts with `metadata` is read by Kubernetes' downward API, which knows only these forms. */
function isMetadataPath(fieldPath: string): boolean {
  const [, map, key] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(fieldPath) ?? [];
  if (map) return labelKeyFault(map === 'annotations' ? key.toLowerCase() : key) === undefined;
  return /^metadata\.(name|namespace|uid|labels|annotations)$/.test(fieldPath);
}

/** Any other path is looked up in the live Rollout, which also has a status and a default for `replicas`. */
function mayLeadToValue(fieldPath: string, spec: RolloutSpec): boolean {
  const [top, ...inside] = fieldPath.split(/[.[\]]+/).filter(Boolean);
  if (top !== 'spec') return ['status', 'metadata', 'kind', 'apiVersion'].includes(top);
  if (inside[0] === 'replicas' || (spec.workloadRef && ['template', 'selector'].includes(inside[0]))) return true;
  const value = dig(spec, ...inside);
  return value !== undefined && typeof value !== 'object';
}

/** Checks the analysis arguments that take their value from a field of the Rollout. */
export function* validateFieldReferences(spec: RolloutSpec): Iterable<Refusal> {
  for (const use of analysisUses(spec)) {
    for (const [index, { name, valueFrom }] of use.args.entries()) {
      const fieldPath = valueFrom?.fieldRef?.fieldPath;
      // Only in a step does the controller check a fieldRef that it will not use.
      const isInStep = use.type === 'step' || use.type === 'experiment';
      const isUsed = valueFrom?.podTemplateHashValue === undefined;
      if (fieldPath === undefined) continue;
      const path = [...use.path, 'args', index, 'valueFrom', 'fieldRef', 'fieldPath'];
      const takes = `takes the argument ${quote(name)} from ${quote(fieldPath)}`;
      if (fieldPath.startsWith('metadata')) {
        if ((isInStep || isUsed) && !isMetadataPath(fieldPath))
          yield {
            path,
            message: `${takes}, which the controller cannot read`,
            fix: "write metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'] or metadata.annotations['KEY'], with single quotes",
            consequence: isInStep ? undefined : NO_RUN,
          };
      } else if (isUsed && !mayLeadToValue(fieldPath, spec))
        yield {
          path,
          message: `${takes}, where it has no single value`,
          fix: 'name a field of the Rollout that holds text, a number or a boolean, such as spec.template.metadata.labels.app',
          missing: true,
          severity: 'warning',
          consequence: 'Unless the cluster adds that field, the analysis cannot start, or gets an empty argument.',
        };
    }
  }
}
