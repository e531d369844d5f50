import { defined, sortedBy, unlessEmpty } from '../base/data';
import type { Glob } from '../base/glob';
import { positionOf, positionText } from '../base/position';
import { assumptionsOf, expansionOf } from '../engines/argocd/expand';
import { APPLICATION_SET } from '../engines/argocd/kinds';
import type { ApplicationManifest } from '../engines/argocd/types/application';
import type { IndexedRepository } from '../repository/repository';

/** One set. It has exactly one of `applications`, `error` and `unknown`. */
export interface ExpandedSet {
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  /** Sorted by name. */
  readonly applications?: readonly ApplicationManifest[];
  readonly assumptions?: readonly string[];
  /** Why the controller would generate nothing, after the position of the cause. */
  readonly error?: string;
  /** Why this cannot be known offline. */
  readonly unknown?: string;
  /** What would let it be known. */
  readonly remedy?: string;
}

export function expandSets(repository: IndexedRepository, only: Glob): ExpandedSet[] {
  const sets = repository
    .objects(APPLICATION_SET)
    .filter(({ document }) => repository.isSelected(document.file) && only(document.name));
  return sortedBy(sets, ({ document }) => `${document.name}\0${document.file}`).map((set) => {
    const { name, namespace, file } = set.document;
    const expansion = expansionOf(repository, set);
    const { generated, error, unknown } = expansion;
    return defined({
      name,
      namespace,
      file,
      applications: generated?.map(({ application }) => application),
      assumptions: unlessEmpty(assumptionsOf(expansion)),
      error: error && `${positionText(positionOf(error.site))}: ${error.message}`,
      unknown: unknown?.reason,
      remedy: unknown?.remedy,
    });
  });
}
