// Recognizes files that a program writes. An edit to one would be lost the next time that the program runs.
import { hasFile, parentPath } from '../../base/tree';
import type { Repository } from '../../model/repository';
import type { EditableFile } from './editable-file';

/** The comments above the first content of a file. */
const HEAD = /^(?:\s*(?:#|---).*)*/;
const SAYS_GENERATED =
  /\b(auto(matically)?[- ]?generated|generated (by|from|with|file|code)|(is|was|been) generated)\b|@generated\b/i;
/** "Do not edit the name" is only about one field. */
const FORBIDS_EDITS = /\bdo not (edit|modify)( this file| by hand| manually| directly|\s*([.!,:-]|$))/im;
/** What `helm template` writes above each document. */
const FROM_HELM = /^# Source: \S+\/templates\//m;

export function isGenerated(repository: Repository, { path, text }: EditableFile): boolean {
  const [head] = HEAD.exec(text) ?? [''];
  return (
    repository.outputOf(path) !== undefined ||
    // The files of cdk8s, and the folders of a hydrator.
    path.endsWith('.k8s.yaml') ||
    hasFile(repository.tree, parentPath(path), 'hydrator.metadata') ||
    SAYS_GENERATED.test(head) ||
    FORBIDS_EDITS.test(head) ||
    FROM_HELM.test(text)
  );
}
