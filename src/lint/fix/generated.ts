// Recognizes files that a program writes. An edit to one would be lost the next time that the program runs.
import { hasFile, parentPath } from '../../base/tree';
import type { Repository } from '../../model/repository';
import type { EditableFile } from './editable-file';

/** The comments above the first content of a file. */
const HEAD = /^(?:\s*(?:#|---).*)*/;
const SAYS_GENERATED = /\b(generated (by|from|with|file)|auto-?generated|do not (edit|modify))\b|@generated\b/i;
/** What `helm template` writes above each document. */
const FROM_HELM = /^# Source: \S+\/templates\//m;

export function isGenerated(repository: Repository, { path, text }: EditableFile): boolean {
  return (
    repository.outputOf(path) !== undefined ||
    // The files of cdk8s, and the folders of a hydrator.
    path.endsWith('.k8s.yaml') ||
    hasFile(repository.tree, parentPath(path), 'hydrator.metadata') ||
    SAYS_GENERATED.test(HEAD.exec(text)?.[0] ?? '') ||
    FROM_HELM.test(text)
  );
}
