import { dig, groupBy, unique } from '../../base/data';
import { formatList } from '../../base/text';
import { isKustomization } from '../../kube/kustomize';
import type { Document } from '../../kube/manifest';
import type { UnitChange } from '../../model/change';
import { isComplete } from '../../model/rendering';
import type { Unit } from '../../model/unit';
import { kindsOf } from '../../repository/manifests';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { leftOut, syntaxFaults } from '../../repository/unusable-documents';
import { unitGraphOf } from '../units';
import { type ChangedFiles, isDeployable } from './files';
import { specsOf, templateOf } from './pairs';

/** Changed files that only a chart or kustomize can turn into the objects that we compare. */
function filesToRender({ before, after }: Sides, files: readonly string[]): string[] {
  const templates = new Set(
    [before, after].flatMap((side) => [...side.skipped().map(({ file }) => file), ...side.unrenderedTemplates()]),
  );
  const built = new Set(
    [...after.following().parents.values(), ...after.standalone().map(({ rendering }) => rendering)].flatMap(
      (rendering) => (isComplete(rendering) && rendering.transformed) || [],
    ),
  );
  const renames = (file: string): boolean =>
    !built.has(file) &&
    isKustomization(file) &&
    [before, after].every((side) => side.documentsIn(file).length > 0) &&
    ['namePrefix', 'nameSuffix', 'namespace'].some(
      (key) => dig(before.documentsIn(file)[0].raw, key) !== dig(after.documentsIn(file)[0].raw, key),
    );
  return files.filter((file) => after.isSelected(file) && (templates.has(file) || renames(file)));
}

/** Whether a file that needs rendering was removed, or renames the objects that it produces. */
export function hidesDeletion(sides: Sides, files: readonly string[]): boolean {
  return filesToRender(sides, files).some((file) => isKustomization(file) || sides.after.tree.read(file) === undefined);
}

/** The files and folders that a unit is compared by, or that its targets deploy. */
function pathsOf(unit: Unit): string[] {
  const specs = specsOf(unit) ?? [templateOf(unit)];
  return [...(unit.definition().files ?? []), ...specs.flatMap(({ inputs = [] }) => inputs)];
}

/** The files of the standalone kustomizations that make nothing but units. */
function inputsSeenThroughUnits(side: IndexedRepository): string[] {
  const isUnit = (document: Document): boolean =>
    kindsOf(side).some((kind) => kind.options.isComparedThroughUnits && kind.has(document));
  return side
    .standalone()
    .flatMap(
      ({ rendering }) => (isComplete(rendering) && rendering.resources.every(isUnit) && rendering.transformed) || [],
    );
}

/** What could not be compared, in words. `deployedPaths` are those that any target is made from. */
export function unknownsOf(
  sides: Sides,
  changes: readonly UnitChange[],
  changed: ChangedFiles,
  deployedPaths: readonly string[],
): string[] {
  const { before, after } = sides;
  const files = changed.all;
  const unrendered = filesToRender(sides, files);
  const usedPaths = [before, after].flatMap((side) => unitGraphOf(side).units).flatMap(pathsOf);
  const explained = new Set([
    ...changed.below(unique([...usedPaths, ...deployedPaths])),
    ...unrendered,
    ...[before, after].flatMap(inputsSeenThroughUnits),
    ...syntaxFaults(after).map(({ file }) => file),
  ]);
  const unexplained = files.filter(
    (file) =>
      !explained.has(file) &&
      isDeployable(file) &&
      after.isSelected(file) &&
      !after.isIgnored(file) &&
      !after.isInput(file),
  );
  const unlisted = groupBy(
    changes.filter(({ unknown }) => unknown),
    ({ unknown }) => unknown,
  );
  const lines: string[] = [];
  for (const [why, same] of unlisted)
    lines.push(`the targets of ${formatList(same.map(({ unit }) => unit.name))}: ${why}`);
  lines.push(...leftOut(after));
  if (unrendered.length > 0)
    lines.push(
      `what the edits to ${formatList(unrendered)} create or delete: they were not rendered, and \`waves lint\` says why`,
    );
  if (unexplained.length > 0)
    lines.push(`what the edits to ${formatList(unexplained)} do: waves found no unit that uses these files`);
  return lines;
}
