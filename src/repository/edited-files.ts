import { join } from 'node:path';
import { decodeText } from '../base/decode';
import type { Tree } from '../base/tree';
import type { Invocation } from './invocation';

/** Unlike an overlay, this also gives the new content to a path that leads to an edited file through a link. */
export function withEditedFiles(tree: Tree, root: string, { editedFiles }: Invocation): Tree {
  if (!editedFiles) return tree;
  const edited = (file: string): Uint8Array | undefined => editedFiles.get(join(root, tree.real(file)));
  const read = (file: string): string | undefined => {
    const bytes = edited(file);
    return bytes ? decodeText(bytes) : tree.read(file);
  };
  return { ...tree, read, bytes: (file) => edited(file) ?? tree.bytes(file) };
}
