import { at } from '../../../../base/position';
import { quote } from '../../../../base/text';
import { entryAt, isWithin, joinPath } from '../../../../base/tree';
import { hasPlaceholder } from '../../../../kube/placeholders';
import type { Report } from '../../../../model/finding';
import { stopped } from '../../../../model/rendering';
import type { Repository } from '../../../../model/repository';
import { setsOf } from '../../read-sets';
import { writtenSourcesOf } from '../../render/application';
import type { ApplicationSource } from '../../types/application';

function isCertainlyMissing(
  repository: Repository,
  { repoURL, path, chart, targetRevision }: ApplicationSource,
): boolean {
  if (
    !repoURL ||
    !path ||
    chart ||
    hasPlaceholder([repoURL, path, targetRevision], true) ||
    isWithin(joinPath(path), '..')
  )
    return false;
  const { value: checkout } = repository.filesAt(repoURL, targetRevision, joinPath(path));
  try {
    return checkout !== undefined && !checkout.isGuess && !entryAt(checkout.tree, joinPath(path));
  } catch (error) {
    return stopped(error).unknown === undefined;
  }
}

/** A set whose Applications are not known cannot be rendered, but a path without parameters is the same for them all. */
export function* deadPathsOfUnknownSets(repository: Repository): Iterable<Report> {
  for (const { document, manifest, expansion } of setsOf(repository)) {
    if (!expansion.unknown) continue;
    const { template, templatePatch, generators } = manifest.value.spec;
    const mayBeReplaced =
      templatePatch || JSON.stringify(generators).includes('"template"') || repository.isUnfinished(document);
    if (mayBeReplaced || !template?.spec) continue;
    const site = at(document, 'spec', 'template');
    for (const { source, siteOf } of writtenSourcesOf({ application: template, site })) {
      if (!isCertainlyMissing(repository, source)) continue;
      yield {
        site: siteOf('path'),
        // The set may generate no Application at all.
        severity: 'info',
        message: `no Application of ${document.subject} can be rendered: the path ${quote(source.path)} does not exist`,
        fix: 'correct the path, or commit the folder',
      };
    }
  }
}
