import { dig, groupBy, unique } from '../../base/data';
import { formatList } from '../../base/text';
import { isKustomization } from '../../kube/kustomize';
import type { Sides } from '../../repository/sides';
import { leftOut, syntaxFaults } from '../../repository/unusable-documents';
import { isDeployable } from './files';
import { ownersOf } from './pairs';

/** Changed files that only a chart or kustomize can turn into the objects that we compare. */
function unrendered({ before, after }: Sides, files: readonly string[]): string[] {
  const templates = new Set([before, after].flatMap((side) => side.skipped().map(({ file }) => file)));
  const renames = (file: string): boolean =>
    !after.options.render &&
    isKustomization(file) &&
    [before, after].every((side) => side.documentsIn(file).length > 0) &&
    ['namePrefix', 'nameSuffix', 'namespace'].some(
      (key) => dig(before.documentsIn(file)[0].raw, key) !== dig(after.documentsIn(file)[0].raw, key),
    );
  return files.filter((file) => after.isSelected(file) && (templates.has(file) || renames(file)));
}

/** Whether such a file is gone, or renames what it makes. */
export function hidesDeletion(sides: Sides, files: readonly string[]): boolean {
  return unrendered(sides, files).some((file) => isKustomization(file) || sides.after.tree.read(file) === undefined);
}

/** What could not be compared, in words. `below` holds the changed files at or below each path. */
export function unknownsOf(
  sides: Sides,
  objects: readonly { readonly name: string; readonly unknown?: string }[],
  below: ReadonlyMap<string, readonly string[]>,
): string[] {
  const { before, after } = sides;
  const files = below.get('') ?? [];
  const hidden = unrendered(sides, files);
  const claims = [before, after]
    .flatMap(ownersOf)
    .flatMap(({ files = [], deployments, template, document, kind }) => [
      ...files,
      ...(kind === 'Rollout' ? [document.file] : []),
      ...(deployments ?? [template]).flatMap(({ inputs = [] }) => inputs),
    ]);
  const explained = new Set([
    ...unique(claims).flatMap((path) => below.get(path) ?? []),
    ...hidden,
    ...syntaxFaults(after).map(({ file }) => file),
  ]);
  const strays = files.filter(
    (file) =>
      !explained.has(file) &&
      isDeployable(file) &&
      after.isSelected(file) &&
      !after.isIgnored(file) &&
      !after.isInput(file),
  );
  const blind = groupBy(
    objects.filter(({ unknown }) => unknown),
    ({ unknown }) => unknown,
  );
  return [
    ...[...blind].map(([why, same]) => `the targets of ${formatList(same.map(({ name }) => name))}: ${why}`),
    ...leftOut(after),
    ...(hidden.length > 0
      ? [`what the edits to ${formatList(hidden)} create or delete: run \`waves diff OLD NEW --render\``]
      : []),
    ...(strays.length > 0
      ? [`what the edits to ${formatList(strays)} do: they are no part of a rollout or source that is in view`]
      : []),
  ];
}
