// What Argo CD syncs from the old files decides what may be imported, applied and deleted.

import { reachable } from '../../base/connected';
import { append, cached, groupBy, unique } from '../../base/data';
import { formatCount, formatList } from '../../base/text';
import { joinPath, parentPath } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import type { ImportContext } from '../../model/importer';
import type { Repository } from '../../model/repository';
import { isOfAnEngine } from '../../repository/manifests';
import { isSameApplication } from './child-names';
import { contentsOf } from './contents';
import { sourcesOf } from './kinds';
import { renderablesOf } from './render/targets';
import type { ApplicationSource } from './types/application';

/** An Application, or one that a set generates, outside the output of synth. */
interface Syncer {
  /** The Application or the set. */
  readonly document: Document;
  readonly folders: readonly string[];
  readonly synced: readonly Document[];
}

const syncersOf = cached((repository: Repository): Syncer[] =>
  renderablesOf(repository)
    .filter(({ document }) => !repository.outputOf(document.file))
    .map((renderable) => ({
      document: renderable.document,
      folders: sourcesOf(renderable.application.spec).flatMap(({ path }) => (path === undefined ? [] : joinPath(path))),
      synced: contentsOf(repository, renderable).resources.map(({ document }) => document),
    })),
);

const syncersByDocument = cached((repository: Repository) =>
  groupBy(syncersOf(repository), ({ document }) => document),
);

/** The objects that an Application or a set syncs, as far as they can be seen. */
export function syncedBy(repository: Repository, owner: Document): Document[] {
  return unique((syncersByDocument(repository).get(owner) ?? []).flatMap(({ synced }) => synced));
}

const syncersByFile = cached((repository: Repository): Map<string, Document[]> => {
  const byFile = new Map<string, Document[]>();
  for (const { document, synced } of syncersOf(repository))
    for (const file of unique(synced.map((object) => object.file))) append(byFile, file, document);
  return byFile;
});

/** The Applications and sets that sync the file of an object, apart from that object itself. */
export function ownersOf(repository: Repository, object: Document): Document[] {
  return unique(syncersByFile(repository).get(object.file) ?? []).filter((owner) => !isSameApplication(owner, object));
}

/** An object, and those that sync it, to any depth. */
function withOwners(repository: Repository, object: Document): Document[] {
  return [...reachable([object], (inner) => ownersOf(repository, inner))];
}

function* foldersAbove(file: string): Generator<string> {
  for (let path = file; path !== ''; path = parentPath(path)) yield parentPath(path);
}

/**
 * Leaves out each object that lies in the folder of an Application which skips it, as `directory.exclude` does, and all
 * that only such objects sync. Nothing runs those today, and their place in the output would deploy them.
 */
export function leaveOutUnsynced(selected: readonly Document[], context: ImportContext): void {
  const { repository, program } = context;
  const byFolder = new Map<string, Document[]>();
  for (const { document, folders, synced } of syncersOf(repository)) {
    if (!synced.some((object) => isOfAnEngine(repository, object))) continue;
    // A user who names something inside the folder wants it.
    for (const folder of folders.filter((path) => repository.isSelected(path))) append(byFolder, folder, document);
  }
  const skipperOf = cached((object: Document): Document | undefined => {
    if (syncersByFile(repository).has(object.file)) return undefined;
    const around = [...foldersAbove(object.file)].flatMap((folder) => byFolder.get(folder) ?? []);
    // The manifest of a root may be in its own folder, or in that of a child.
    return around.find((owner) => !withOwners(repository, owner).some((above) => isSameApplication(above, object)));
  });
  const skipperAbove = (object: Document): Document | undefined => {
    const tops = withOwners(repository, object).filter((above) => ownersOf(repository, above).length === 0);
    return tops.length > 0 && tops.every(skipperOf) ? skipperOf(tops[0]) : undefined;
  };

  const candidates = selected.filter((object) => isOfAnEngine(repository, object) && !context.isTaken(object));
  for (const [skipper, objects] of groupBy(candidates, skipperAbove)) {
    if (!skipper) continue;
    for (const object of objects) context.leaveOut(object);
    const subjects = formatList(
      objects.map(({ subject, file }) => `${subject} in ${file}`),
      objects.length,
    );
    program.differences.push(
      `${subjects}: left out, because ${skipper.subject} does not sync that part of its folder. If you apply such a file by hand, keep it, or import it by its path`,
    );
  }
}

/** What changes in a source that is pointed at `path`. It follows the name of the Application in a sentence. */
export function movedSourceText(source: ApplicationSource, path: string, fileToApply: string | undefined): string {
  const changes = [
    `syncs ${path} in place of ${source.path || '.'}`,
    ...(source.directory ? ['needs no `directory` options there'] : []),
    ...(source.targetRevision === undefined ? ['names its `targetRevision`, which is still HEAD'] : []),
  ];
  return changes.join(', and ') + (fileToApply ? `. Apply ${fileToApply} before you delete the old files` : '');
}

/** Says which old files are still needed, because something syncs them that the app does not point at the output. */
export function reportStillSynced({ repository, program, fileToApply }: ImportContext): void {
  const repointed = groupBy(program.repointed, ({ name }) => name);
  for (const owner of syncersByDocument(repository).keys()) {
    if (repointed.get(owner.name)?.some((other) => isSameApplication(other, owner))) continue;
    const synced = syncedBy(repository, owner);
    const copied = synced.filter(fileToApply);
    if (copied.length === 0) continue;
    const subjects = formatList(unique(copied.map(({ subject }) => subject)), 3);
    const copies = formatList(unique(copied.flatMap((object) => fileToApply(object) ?? [])));
    const lacking = synced.filter((object) => !fileToApply(object));
    const kinds = formatList(unique(lacking.map(({ kind }) => kind)), 3);
    const danger = `. Pointing it at the output would prune ${formatCount(lacking.length, 'other object')} (${kinds})`;
    program.differences.push(
      `${owner.subject} still syncs ${subjects} from the old files. Keep those files and all that they deploy, and do not apply ${copies}${lacking.length > 0 ? danger : ''}`,
    );
  }
}
