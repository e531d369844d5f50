// Says where the page comes from, and links its files to the forge.
import type { Place, ShownOrigin } from '../../analysis/report/facts';
import { formatCount, formatList } from '../../base/text';
import type { FileState, Origin } from '../../repository/origin';

const REMARKS: Record<FileState, string | undefined> = {
  committed: undefined,
  edited: 'differs from the commit',
  uncommitted: 'not in the commit',
};

/** Only a file that is as the commit has it gets a link, because the lines of another may have moved. */
export function placeOf({ forge, head }: Origin, file: string, line?: number): Place {
  if (!head) return { file, line };
  const remark = REMARKS[head.stateOf(file)];
  return { file, line, remark, url: remark ? undefined : forge?.pages?.file(head.commit, file, line) };
}

/** `ownFiles` are those that the command writes or is given, which are not part of the repository's content. */
export function shownOrigin({ forge, head }: Origin, ownFiles: readonly string[]): ShownOrigin {
  const repository = { name: forge?.name, url: forge?.pages?.home };
  if (!head) return { ...repository, remark: 'No Git commit was found for these files.' };
  const differing = head.differing.filter((file) => !ownFiles.includes(file));
  const remarks = [
    differing.length > 0 &&
      `The page includes uncommitted changes to ${formatCount(differing.length, 'file')}: ${formatList(differing, 1)}.`,
    !forge?.pages && 'Files have no links, because no Git remote gives a web address.',
  ];
  return {
    ...repository,
    commit: head.commit,
    commitUrl: forge?.pages?.commit(head.commit),
    remark: remarks.filter(Boolean).join(' ') || undefined,
  };
}
