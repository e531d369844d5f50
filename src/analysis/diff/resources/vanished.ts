// Where the new side of a target cannot be rendered, its plain files may still show that it is about to lose something.
import { groupBy, unique } from '../../../base/data';
import { entryAt } from '../../../base/tree';
import { isKustomization } from '../../../kube/kustomize';
import type { Document } from '../../../kube/manifest';
import { groupKindOf } from '../../../kube/scope';
import type { IndexedRepository } from '../../../repository/repository';
import type { Sides } from '../../../repository/sides';
import { changedFilesOf, isDataFile } from '../files';
import { type InputChanges, inputsOf } from './inputs';
import { isPreciousBuiltIn, lossTestFor } from './losses';
import type { TargetPair } from './targets';

const keyOf = (document: Document): string => `${groupKindOf(document)}/${document.name}`;

/** The objects in the files that `inputs` name one by one, and in the changed files of their folders. */
function writtenObjects(
  repository: IndexedRepository,
  inputs: readonly string[],
  changedFiles: readonly string[],
): Document[] {
  const namesEachFile = inputs.some(isKustomization);
  const files = unique([...inputs, ...(namesEachFile ? [] : changedFiles)]).filter(
    (file) => isDataFile(file) && !isKustomization(file) && !repository.roles().isTemplate(file),
  );
  return files
    .flatMap((file) => repository.documentsIn(file))
    .filter((document) => document.kind && document.name && !repository.roles().isPatch(document));
}

const TEMPLATED_KIND = /^apiVersion: *["']?(?:([\w.]+)\/)?v\w+["']?\s+kind: *["']?(\w+)/gm;

/** The built-in workloads and claims that some templates of a chart spell out, by their kinds. */
function templatedKinds(repository: IndexedRepository, files: readonly string[]): string[] {
  const texts = files
    .filter((file) => repository.roles().isTemplate(file))
    .map((file) => repository.tree.read(file) ?? '');
  const types = texts.filter((text) => !text.includes('/hook')).flatMap((text) => [...text.matchAll(TEMPLATED_KIND)]);
  return types.flatMap(([, group = '', kind]) => (isPreciousBuiltIn({ group, kind }) ? kind : []));
}

function vanishedTemplates({ before, after }: Sides, files: readonly string[]): string[] {
  const remaining = groupBy(templatedKinds(after, files), (kind) => kind);
  return templatedKinds(before, files).flatMap((kind) => (remaining.get(kind)?.pop() ? [] : `a ${kind} of its chart`));
}

/**
 * The workloads and data that a target's files had and no longer have, and that its controller would prune.
 * A target that only the old side has is taken to go on with its old spec.
 */
export function vanishedObjects(target: TargetPair, inputs: InputChanges, sides: Sides): string[] {
  const { deployer, before, after = before } = target;
  const files = inputs.touchedFiles();
  if (!before || !after || files.length === 0) return [];
  const remaining = new Set(writtenObjects(sides.after, inputsOf(after), files).map(keyOf));
  const removal = { before: before.spec, after: after.spec, hasNewFiles: true };
  const isLoss = lossTestFor(sides);
  const objects = writtenObjects(sides.before, inputsOf(before), files).filter(
    (document) => !remaining.has(keyOf(document)) && isLoss(document) && deployer.fateOf(document, removal).isDeleted,
  );
  return [...objects.map(({ subject }) => subject), ...(after.spec.neverPrunes ? [] : vanishedTemplates(sides, files))];
}

/** Whether a target that goes on with its old spec would sync, and prune by, files that the change edits. */
export function syncsOldFiles({ before }: TargetPair, sides: Sides): boolean {
  if (!before || before.spec.neverPrunes) return false;
  // Without its folder it cannot be rendered, and then it prunes nothing.
  const inputs = inputsOf(before);
  return (
    inputs.length > 0 && entryAt(sides.after.tree, inputs[0]) !== undefined && changedFilesOf(sides).touches(inputs)
  );
}
