import type { Path } from '../base/data';
import { at, type Site, siteAt } from '../base/position';
import { joinPath, type Tree } from '../base/tree';
import type { ParsedFile } from '../kube/parse-file';

/** The files of one revision of a repository, or of a downloaded chart. */
export interface Checkout {
  readonly tree: Tree;
  /** The folder of this repository that has these files. It is undefined if the user cannot edit them here. */
  readonly folder?: string;
  /** The commit that the files are from, if that is known. */
  readonly commit?: string;
  /** Nothing shows that these are the files which the controller reads. They only have the right paths. */
  readonly isGuess?: boolean;
  parse(file: string): ParsedFile;
}

/** Something outside this repository that `waves fetch` can put in the cache. */
export type Remote =
  | { readonly type: 'git'; readonly url: string; readonly revision: string }
  /** Without a `chart`, the URL names the chart itself. */
  | { readonly type: 'chart'; readonly url: string; readonly chart?: string; readonly version?: string }
  | { readonly type: 'file'; readonly url: string };

/** The name of the only file in the checkout of a remote `file`. */
export const REMOTE_FILE = 'file';

/** Gives what `waves fetch` has stored. It also notes what was asked for, which is how `waves fetch` knows what to get. */
export type Fetched = (remote: Remote) => Checkout | undefined;

/** The path in this repository of a file of a checkout, if it has one. */
export function ownPath({ folder, tree }: Checkout, file: string): string | undefined {
  return folder === undefined ? undefined : joinPath(folder, tree.real(file));
}

/** A line of a file of a checkout, if that file is in this repository. */
export function lineIn(checkout: Checkout, file: string, line = 1, column = 1): Site | undefined {
  const path = ownPath(checkout, file);
  return path === undefined ? undefined : siteAt({ file: path, line, column });
}

/** A value in the first document of a file of a checkout, if that file is in this repository. */
export function valueIn(checkout: Checkout, file: string, ...path: Path): Site | undefined {
  if (checkout.folder === undefined) return undefined;
  const [document] = checkout.parse(file).documents;
  return document ? at(document, ...path) : lineIn(checkout, file);
}
