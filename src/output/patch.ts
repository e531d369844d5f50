import { FILE_HEADERS_ONLY, formatPatch } from 'diff';
import { decodeText, isUtf16 } from '../base/decode';
import { showableRangeTest } from '../lint/fix/credential-lines';
import type { FileEdit } from '../repository/write-files';
import { hunksBetween } from './hunks';

export interface Patch {
  /** A unified diff that `git apply` takes at the repository's root. */
  readonly text: string;
  /** The files that it does not have, each with the reason. */
  readonly leftOut: readonly { readonly file: string; readonly reason: string }[];
}

/** Fewer lines around an edit are tried if one of them has a credential. Git needs at least one. */
const CONTEXT_SIZES = [3, 2, 1];

function patchOfFile({ file, before, after }: FileEdit): string | undefined {
  const [mayShowOld, mayShowNew] = [before, after].map((bytes) => showableRangeTest(decodeText(bytes)));
  // Unlike `decodeText`, this keeps a byte order mark, which is part of the first line for Git.
  const [oldText, newText] = [before, after].map((bytes) => Buffer.from(bytes).toString());
  for (const context of CONTEXT_SIZES) {
    const hunks = hunksBetween(oldText, newText, context);
    const mayShow = hunks.every(
      ({ oldStart, oldLines, newStart, newLines }) =>
        mayShowOld(oldStart, oldStart + oldLines - 1) && mayShowNew(newStart, newStart + newLines - 1),
    );
    const names = { oldFileName: `a/${file}`, newFileName: `b/${file}`, oldHeader: undefined, newHeader: undefined };
    if (mayShow) return formatPatch({ ...names, hunks }, FILE_HEADERS_ONLY);
  }
  return undefined;
}

export function patchOf(edits: readonly FileEdit[]): Patch {
  const texts: string[] = [];
  const leftOut: Patch['leftOut'][number][] = [];
  for (const edit of edits) {
    const text = isUtf16(edit.before) ? undefined : patchOfFile(edit);
    if (text !== undefined) texts.push(text);
    else leftOut.push({ file: edit.file, reason: isUtf16(edit.before) ? 'it is UTF-16' : 'it has credentials' });
  }
  return { text: texts.join(''), leftOut };
}
