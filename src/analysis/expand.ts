import { sortedBy } from '../base/data';
import type { Glob } from '../base/glob';
import type { Document } from '../kube/manifest';
import type { Expanded } from '../model/engine';
import type { Repository } from '../model/repository';

/** What each selected generator of the repository generates, sorted by name. */
export function expandAll(repository: Repository, only: Glob): Expanded[] {
  const isWanted = (document: Document): boolean => repository.selects(document) && only(document.name);
  const all = repository.engines().flatMap((engine) => engine.expand?.(repository, isWanted) ?? []);
  return sortedBy(all, ({ document }) => `${document.name}\0${document.file}`);
}
