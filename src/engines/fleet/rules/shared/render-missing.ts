import { isPattern } from '../../../../base/glob';
import { at } from '../../../../base/position';
import { quote } from '../../../../base/text';
import { joinPath, similarEntry } from '../../../../base/tree';
import type { Manifest } from '../../../../kube/manifest';
import { hasPlaceholder } from '../../../../kube/placeholders';
import type { Report } from '../../../../model/finding';
import { stopped } from '../../../../model/rendering';
import { finalObjects, type Repository } from '../../../../model/repository';
import { scanBundles } from '../../bundles';
import { GIT_REPO } from '../../kinds';
import type { GitRepoManifest } from '../../types';

function* deadPathsOf(repository: Repository, gitRepo: Manifest<GitRepoManifest>): Iterable<Report> {
  const { document, value } = gitRepo;
  const { repo = '', branch, revision, paths = [], bundles = [] } = value.spec ?? {};
  // `bundles` overrides `paths`.
  for (const [index, written] of bundles.length > 0 ? [] : paths.entries()) {
    const path = joinPath(written.replace(/^\/+/, ''));
    if (isPattern(path) || hasPlaceholder([repo, branch, revision, path], true)) continue;
    const { value: checkout } = repository.filesAt(repo, revision || branch, path);
    if (checkout?.folder === undefined || checkout.isGuess || checkout.tree.list(path)) continue;
    const hasBundles = scanBundles(repository).bundles.some((bundle) => bundle.gitRepo === gitRepo);
    yield {
      site: at(document, 'spec', 'paths', index),
      message: `the path ${quote(written)} of ${document.subject} is not a folder of this repository`,
      severity: hasBundles ? 'warning' : 'error',
      consequence: hasBundles
        ? 'Fleet skips the path, and reports nothing.'
        : 'Fleet finds no bundle at all, and reports an error.',
      fix: `${similarEntry(checkout.tree, path)}correct the path, or commit the folder`,
    };
  }
}

export function* deadPathsOfGitRepos(repository: Repository): Iterable<Report> {
  for (const gitRepo of finalObjects(repository, GIT_REPO)) {
    try {
      yield* deadPathsOf(repository, gitRepo);
    } catch (error) {
      // A folder that the checkout lacks, or that cannot be read, is not missing.
      stopped(error);
    }
  }
}
