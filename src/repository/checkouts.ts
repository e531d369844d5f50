// Finds the files that a URL and a revision stand for.
import { cached, once, remember } from '../base/data';
import { baseName, entryAt, joinPath, subtree, type Tree } from '../base/tree';
import { type ParsedFile, parseFile } from '../kube/parse-file';
import { hasPlaceholder } from '../kube/placeholders';
import type { Checkout, Fetched, Remote } from '../model/checkout';
import type { Known } from '../model/known';
import { OTHER_REPOSITORY, OTHER_REVISION, PLACEHOLDER_URL, stopped, whyNotFetched } from '../model/rendering';
import { findDownload, keyOfRemote } from '../render/downloads';
import { checkoutGaps, withGaps } from './checkout-gaps';
import { diskTree, realPath } from './disk';
import type { FileIndex } from './file-index';
import { repositoryKey } from './git';
import { isMainBranch, looksLikeBranch, Revisions } from './revisions';

const OUTPUT_ELSEWHERE = {
  reason: 'the output of synth is outside the repository',
  remedy: 'run `waves lint` in the repository that it is committed to',
};

/** Files that are not those under review. */
function checkoutElsewhere(tree: Tree, commit?: string): Checkout {
  const parsed = new Map<string, ParsedFile>();
  return { tree, commit, parse: (file) => remember(parsed, file, () => parseFile(file, tree.read(file) ?? '')) };
}

const checkoutOfTree = cached((tree: Tree) => checkoutElsewhere(tree));
const asGuess = cached((checkout: Checkout): Checkout => ({ ...checkout, isGuess: true }));

/** Finds the files for a path in one revision of one repository. */
type FileFinder = (path: string) => Known<Checkout>;

export class Checkouts {
  /** Each remote that rendering has asked for, by its key. */
  readonly wanted = new Map<string, Remote>();
  private readonly places = new Map<string, string | Tree | undefined>();
  private readonly subtrees = new Map<string, Tree>();
  private readonly ownFolders = new Map<string, Checkout>();
  private readonly pastFolders = new Map<string, Checkout | undefined>();
  private readonly downloads = new Map<string, Checkout | undefined>();
  private readonly finders = new Map<string, Map<string | undefined, FileFinder>>();
  private readonly revisions: Revisions;

  constructor(private readonly index: FileIndex) {
    this.revisions = new Revisions(index.options.root);
  }

  /** The keys of the URLs that are known to be this repository. */
  private readonly ownKeys = once((): string[] => [
    ...[...this.index.options.checkouts()].flatMap(([key, place]) => (place === '' ? key : [])),
    ...this.index.outputs.flatMap(({ state }) => (state.repoURL ? repositoryKey(state.repoURL) : [])),
  ]);

  /** The folder that stands for the repository at `url`, or its files if they are elsewhere. */
  private placeOf(url: string): string | Tree | undefined {
    return remember(this.places, url, () => {
      const key = repositoryKey(url);
      const mapped = this.index.options.checkouts().get(key);
      if (mapped !== undefined) return mapped;
      // An output stores the URL of its repository and its own path there, which shows where that repository starts.
      const own = this.index.outputs.find(
        ({ folder, state: { repoURL, path } }) =>
          repoURL && repositoryKey(repoURL) === key && `/${folder}`.endsWith(`/${path}`),
      );
      return own && joinPath(own.folder.slice(0, -(own.state.path ?? '').length));
    });
  }

  folderOf(url: string, fits: (root: string) => boolean, isTop: boolean): string | undefined {
    const place = this.placeOf(url);
    if (place !== undefined) return typeof place === 'string' ? place : undefined;
    if (isTop && this.ownKeys().length > 0) return undefined;
    return fits('') ? '' : undefined;
  }

  checkout(url: string): Tree | undefined {
    const place = this.placeOf(url);
    if (typeof place !== 'string') return place;
    return this.index.options.staged?.isOutsideRepository
      ? undefined
      : remember(this.subtrees, place, () => subtree(this.index.tree, place));
  }

  readonly fetched: Fetched = (remote) => {
    const key = keyOfRemote(remote);
    return remember(this.downloads, key, () => {
      this.wanted.set(key, remote);
      const download = findDownload(remote);
      return download && checkoutElsewhere(diskTree(realPath(download.folder)), download.commit);
    });
  };

  private readonly ownTree = once(() => withGaps(this.index.tree, checkoutGaps(this.index.options.root)));

  filesIn(folder: string): Known<Checkout> {
    if (this.index.options.staged?.isOutsideRepository) return { unknown: OUTPUT_ELSEWHERE };
    const value = remember(this.ownFolders, folder, (): Checkout => {
      const tree = subtree(this.ownTree(), folder);
      const parse = (file: string): ParsedFile => {
        // This stops at a file that the checkout lacks.
        if (this.ownTree() !== this.index.tree) tree.bytes(file);
        return this.index.parse(joinPath(folder, tree.real(file)));
      };
      return { tree, folder, parse };
    });
    return { value };
  }

  /** A folder of this repository as Git has it at a tag or commit. */
  private fromHistory(folder: string, revision: string): Checkout | undefined {
    const commit = this.revisions.commitOf(revision);
    if (commit === undefined) return undefined;
    return remember(this.pastFolders, `${commit} ${folder}`, () => {
      const tree = this.revisions.treeOf(commit);
      return tree && checkoutElsewhere(subtree(tree, folder), commit);
    });
  }

  private hasPath(path: string): boolean {
    try {
      return entryAt(this.ownTree(), path) !== undefined;
    } catch (error) {
      // The path is in a part that is not checked out, or cannot be read. Rendering will say which.
      return stopped(error).unknown !== undefined;
    }
  }

  private guessIn(folder: string): Known<Checkout> {
    const { value, unknown } = this.filesIn(folder);
    return value ? { value: asGuess(value) } : { unknown };
  }

  private ownFilesAt(url: string, revision: string, folder: string, path: string): Known<Checkout> {
    const { revisions, index } = this;
    if (revisions.isUnderReview(revision)) return this.filesIn(folder);
    // A branch that lacks the path here may be one with other files, such as a branch of rendered manifests.
    const fullPath = joinPath(folder, path);
    if (revisions.hasBranch(revision)) return this.hasPath(fullPath) ? this.filesIn(folder) : this.guessIn(folder);
    // What synth wrote is described by `.waves/`, which is only known as it is now.
    const isInOutput = index.outputs.some((output) => `${fullPath}/`.startsWith(`${output.folder}/`));
    if (index.options.ignoresHistory || isInOutput)
      return looksLikeBranch(revision) ? this.guessIn(folder) : { unknown: OTHER_REVISION };
    const value = this.fromHistory(folder, revision) ?? this.fetched({ type: 'git', url, revision });
    if (value) return { value };
    return looksLikeBranch(revision)
      ? this.guessIn(folder)
      : { unknown: whyNotFetched([url, revision], OTHER_REVISION) };
  }

  /** Whether a URL that nothing maps may be this repository, under the name of a fork or mirror, or with no name yet. */
  private mayBeThisRepository(url: string): boolean {
    const ownKeys = this.ownKeys();
    const hasSameName = ownKeys.some((key) => baseName(key) === baseName(repositoryKey(url)));
    const hasOtherName = ownKeys.length > 0 && !hasSameName && !hasPlaceholder(url, true);
    return !hasOtherName;
  }

  /** Many targets have the same URL and revision, so this does once what does not depend on the path. */
  private finderFor(url: string, revision: string): FileFinder {
    const place = this.placeOf(url);
    if (typeof place === 'string') {
      const answers = new Map<string, Known<Checkout>>();
      return (path) => remember(answers, path, () => this.ownFilesAt(url, revision, place, path));
    }
    const isBranch = isMainBranch(revision) || looksLikeBranch(revision);
    if (place && isBranch) return () => ({ value: checkoutOfTree(place) });
    const value = hasPlaceholder(url, true) ? undefined : this.fetched({ type: 'git', url, revision });
    if (value) return () => ({ value });
    if (place) return () => ({ unknown: whyNotFetched([url, revision], OTHER_REVISION) });
    const unknown = hasPlaceholder(url, true) ? PLACEHOLDER_URL : whyNotFetched(revision, OTHER_REPOSITORY);
    const mayBeHere = isBranch && this.mayBeThisRepository(url);
    return (path) => (mayBeHere && path !== '' && this.hasPath(path) ? this.guessIn('') : { unknown });
  }

  filesAt(url: string, revision: string | undefined, path: string): Known<Checkout> {
    const byRevision = remember(this.finders, url, () => new Map());
    return remember(byRevision, revision, () => this.finderFor(url, revision || 'HEAD'))(path);
  }
}
