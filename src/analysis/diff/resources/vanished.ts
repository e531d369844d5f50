// For a target that cannot be rendered, its plain files may still show that it is about to lose something.
import { unique } from '../../../base/data';
import { isKustomization } from '../../../kube/kustomize';
import type { Document } from '../../../kube/manifest';
import { groupKindOf } from '../../../kube/scope';
import { isDataFile } from '../files';
import { type InputChanges, inputsOf } from './inputs';
import type { LossTest } from './losses';
import type { TargetPair, TargetSide } from './targets';

const keyOf = (document: Document): string => `${groupKindOf(document)}/${document.name}`;

/** The objects in the files that a target names one by one, and in the changed files of its folders. */
function writtenObjects(side: TargetSide, changedFiles: readonly string[]): Document[] {
  const { repository } = side;
  const inputs = inputsOf(side);
  const namesEachFile = inputs.some(isKustomization);
  const files = unique([...inputs, ...(namesEachFile ? [] : changedFiles)]).filter(
    (file) => isDataFile(file) && !isKustomization(file) && !repository.roles().isTemplate(file),
  );
  return files
    .flatMap((file) => repository.documentsIn(file))
    .filter((document) => document.kind && document.name && !repository.roles().isPatch(document));
}

/** The workloads and data that a target's files had and no longer have, and that its controller would prune. */
export function vanishedObjects(
  { deployer, before, after }: TargetPair,
  inputs: InputChanges,
  isLoss: LossTest,
): Document[] {
  const files = inputs.files();
  if (!before || !after || files.length === 0) return [];
  const remaining = new Set(writtenObjects(after, files).map(keyOf));
  const removal = { before: before.spec, after: after.spec, hasNewFiles: true };
  return writtenObjects(before, files).filter(
    (document) => !remaining.has(keyOf(document)) && isLoss(document) && deployer.fateOf(document, removal).isDeleted,
  );
}
