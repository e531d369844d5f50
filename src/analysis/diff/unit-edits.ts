// The edits to the fields of a unit's targets, without those that its resources show better or explain.
import { cached, dig, type Path, remember, startsWith } from '../../base/data';
import { pathText } from '../../base/text';
import type { Document } from '../../kube/manifest';
import type { FieldEdit, UnitPair } from '../../model/change';
import { FILE_CONTENT } from '../../model/change';
import type { ResourceEffect, ValueEdit } from '../../model/resource-change';
import type { LinkedWorkload } from '../../model/unit';
import { valueEdits } from './edits';
import { printedEdit } from './fields';
import type { TargetOutcome } from './resources';

/** What the comparison of resources has found out about the object of a unit. */
export interface ResourceView {
  /** The effects on it, in each target that deploys it. */
  readonly effectsOn: (document: Document) => readonly ResourceEffect[];
  /** The effects on the other resources of those targets. */
  readonly effectsBeside: (document: Document) => readonly ResourceEffect[];
  readonly volatileEditsOf: (document: Document) => readonly ValueEdit[];
}

export interface TargetEdits {
  readonly target: string;
  readonly edits: readonly ValueEdit[];
  readonly printed: readonly FieldEdit[];
  /** The paths of the edits that only follow from others, such as a checksum. */
  readonly derivedPaths: readonly string[];
}

/** Targets often share their values, so each pair of values is compared only once. */
const editsByValues = cached((before: object) => cached((after: object) => valueEdits(before, after)));
const printedAll = cached((edits: readonly ValueEdit[]) => edits.map(printedEdit));
const withoutFiles = cached((edits: readonly ValueEdit[]) => edits.filter(({ path }) => path[0] !== 'files'));

const prefixed = (prefix: Path, edit: ValueEdit): ValueEdit => ({ ...edit, path: [...prefix, ...edit.path] });

/** The edits to the pod template that a unit takes from another resource. */
function workloadEdits(
  { before, after }: UnitPair,
  view: ResourceView,
): Pick<ResourceEffect, 'edits' | 'derivedEdits'> {
  const old = before?.definition().workload;
  const now = after?.definition().workload;
  if (!after || !old || !now) return { edits: [], derivedEdits: [] };
  const { field, templatePath, group, kind, name } = now;
  const effects = view
    .effectsBeside(after.document)
    .filter((effect) => effect.before && effect.after?.group === group && effect.kind === kind && effect.name === name);
  const inTemplate = (edits: readonly ValueEdit[]): ValueEdit[] =>
    edits.filter(({ path }) => startsWith(path, templatePath)).map((edit) => prefixed([field], edit));
  if (effects.length > 0)
    return {
      edits: effects.flatMap(({ edits }) => inTemplate(edits)),
      derivedEdits: effects.flatMap(({ derivedEdits }) => inTemplate(derivedEdits)),
    };
  const templateOf = ({ document }: LinkedWorkload): unknown => dig(document?.raw, ...templatePath);
  const volatile = new Set(now.document && view.volatileEditsOf(now.document).map(({ path }) => pathText(path)));
  const written = old.document && now.document ? valueEdits(templateOf(old), templateOf(now)) : [];
  const edits = written.map((edit) => prefixed(templatePath, edit)).filter(({ path }) => !volatile.has(pathText(path)));
  return { edits: inTemplate(edits), derivedEdits: [] };
}

function fileEdit(file: string): FieldEdit {
  return { path: `files[${JSON.stringify(file)}]`, before: FILE_CONTENT, after: FILE_CONTENT };
}

/** For each target that stays, the edits to its fields. If its resources are not known, changed files count as edits. */
export function targetEditsOf(
  pair: UnitPair,
  outcomes: ReadonlyMap<string, TargetOutcome>,
  view: ResourceView,
): TargetEdits[] {
  const { document } = pair.unit;
  const pathsOf = (edits: readonly ValueEdit[]): string[] => edits.map(({ path }) => pathText(path));
  const workload = workloadEdits(pair, view);
  const derivedPaths = pathsOf([
    ...view.effectsOn(document).flatMap(({ derivedEdits }) => derivedEdits),
    ...workload.derivedEdits,
  ]);
  const noise = new Set([...derivedPaths, ...pathsOf(view.volatileEditsOf(document))]);
  const known = new Map<readonly ValueEdit[], readonly ValueEdit[]>();
  const withoutNoise = (edits: readonly ValueEdit[]): readonly ValueEdit[] =>
    noise.size + workload.edits.length === 0
      ? edits
      : remember(known, edits, () => [...edits.filter(({ path }) => !noise.has(pathText(path))), ...workload.edits]);
  return pair.kept.map(([old, now]) => {
    const outcome = outcomes.get(now.name);
    const all = editsByValues(old.value)(now.value);
    const edits = withoutNoise(outcome?.isCompared ? withoutFiles(all) : all);
    const files = !outcome || outcome.isCompared ? [] : outcome.inputs.filesBeyondSpec();
    const printed = files.length > 0 ? [...printedAll(edits), ...files.map(fileEdit)] : printedAll(edits);
    return { target: now.name, edits, printed, derivedPaths };
  });
}
