// Where the new side of a target cannot be rendered, its plain files may still show that it is about to lose something.
import { unique } from '../../../base/data';
import { entryAt } from '../../../base/tree';
import { isKustomization } from '../../../kube/kustomize';
import type { Document } from '../../../kube/manifest';
import { groupKindOf } from '../../../kube/scope';
import type { IndexedRepository } from '../../../repository/repository';
import type { Sides } from '../../../repository/sides';
import { isDataFile } from '../files';
import { type InputChanges, inputsOf } from './inputs';
import { lossTestFor } from './losses';
import { isLeftRunning, type TargetPair } from './targets';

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

/**
 * The workloads and data that a target's files had and no longer have, and that its controller would prune.
 * A target that only the old side has is taken to go on with its old spec.
 */
export function vanishedObjects(target: TargetPair, inputs: InputChanges, sides: Sides): Document[] {
  const { deployer, before, after = before } = target;
  const files = inputs.touchedFiles();
  if (!before || !after || files.length === 0) return [];
  const remaining = new Set(writtenObjects(sides.after, inputsOf(after), files).map(keyOf));
  const removal = { before: before.spec, after: after.spec, hasNewFiles: true };
  const isLoss = lossTestFor(sides);
  return writtenObjects(sides.before, inputsOf(before), files).filter(
    (document) => !remaining.has(keyOf(document)) && isLoss(document) && deployer.fateOf(document, removal).isDeleted,
  );
}

/** Whether a target is gone from Git, keeps running, and will go on to sync and prune by files that the change edits. */
export function syncsAfterRemoval(target: TargetPair, inputs: InputChanges, { after: { tree } }: Sides): boolean {
  const { before, after } = target;
  if (!before || after || !isLeftRunning(target) || before.spec.neverPrunes) return false;
  // Without its folder it cannot be rendered, and then it prunes nothing.
  const [top] = inputsOf(before);
  return top !== undefined && entryAt(tree, top) !== undefined && inputs.hasTouchedFiles();
}
