// Finds the files that `helm.valueFiles` and `helm.fileParameters` name.

import { compareText, unique } from '../../../base/data';
import { fileGlob } from '../../../base/glob';
import type { Site } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import { baseName, entryAt, isWithin, joinPath, parentPath, pathFrom, similarEntry, walk } from '../../../base/tree';
import { type Checkout, REMOTE_FILE } from '../../../model/checkout';
import { NOT_FETCHED, type Rendering, stopAsUnknown, stopWith, whyNotFetched } from '../../../model/rendering';
import { type ValuesFile, valuesFileIn } from '../../../render/helm/values';
import { lacksSetting } from './repo-server';
import type { SourceContext } from './source';

/** What an entry names. The path may be a glob. */
interface Named {
  readonly checkout: Checkout;
  readonly path: string;
  readonly written: string;
  readonly site: Site;
  /** Explains where the path starts. */
  readonly start: string;
}

function throughRef({ repository, refs, substitute }: SourceContext, written: string, site: Site): Named {
  const [first, ...rest] = written.split('/');
  const { source } = refs?.get(first.slice(1)) ?? {};
  if (!source)
    stopWith({
      rule: 'render/missing',
      site,
      message: `${quote(written)} starts with ${first}, and no source has \`ref: ${first.slice(1)}\``,
      cause: first,
      fix: `${didYouMean(first.slice(1), refs?.keys() ?? [])}give the source that has the file this \`ref\``,
    });
  if (source.chart)
    stopWith({
      rule: 'render/invalid',
      site,
      message: `${first} is a source with a \`chart\`, and Argo CD reads values only from a Git source`,
    });
  const path = joinPath(substitute(rest.join('/')));
  const { value: checkout, unknown } = repository.filesAt(
    source.repoURL ?? '',
    source.targetRevision,
    fixedStart(path),
  );
  if (!checkout) return stopAsUnknown(unknown ?? NOT_FETCHED);
  return {
    checkout,
    path,
    written,
    site,
    start: `${first} is the top of its repository, whatever the \`path\` of that source`,
  };
}

function throughUrl({ repository }: SourceContext, url: string, scheme: string, site: Site): Named {
  if (/^https?$/.test(scheme)) {
    const checkout = repository.fetched({ type: 'file', url }) ?? stopAsUnknown(whyNotFetched(url));
    return { checkout, path: REMOTE_FILE, written: url, site, start: '' };
  }
  if (!lacksSetting(repository, 'valuesFileSchemes'))
    stopAsUnknown({
      reason: 'a plugin of Helm reads a values file, and waves runs no plugins',
      remedy: 'pipe its output to `waves lint -`',
    });
  return stopWith({
    rule: 'render/invalid',
    site,
    message: `Argo CD refuses the scheme ${quote(scheme)} of a values file`,
    fix: 'add it to `helm.valuesFileSchemes` in argocd-cm',
  });
}

/** Undefined for a file in a chart that is not in the cache. */
function resolve(context: SourceContext, written: string, site: Site): Named | undefined {
  const { checkout, folder, refs } = context;
  const text = context.substitute(written);
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(text)?.[1].toLowerCase();
  const isRef = refs && written.startsWith('$');
  if (!isRef && scheme) return throughUrl(context, text, scheme, site);
  const isFromTop = text.startsWith('/');
  const start = isFromTop
    ? 'a path with a leading / starts at the top of the repository'
    : 'the path starts at the folder of the chart';
  const [ref] = refs?.keys() ?? [];
  const hint =
    ref === undefined ? '' : `; a file of the source with \`ref: ${ref}\` is written ${quote(`$${ref}/${written}`)}`;
  const named = isRef
    ? throughRef(context, written, site)
    : checkout && { checkout, path: joinPath(isFromTop ? '' : folder, text), written, site, start: start + hint };
  if (named && (isWithin(named.path, '..') || isWithin(named.checkout.tree.real(named.path), '..')))
    stopWith({
      rule: 'render/invalid',
      site,
      message: `${quote(written)} is outside the repository`,
      cause: 'outside',
    });
  return named;
}

const isGlob = (path: string): boolean => /[*?[]/.test(path);

/** The folders at the start of a glob that have no pattern in them. For any other path, it is the whole path. */
function fixedStart(path: string): string {
  return isGlob(path) ? parentPath(path.slice(0, path.search(/[*?[{]/))) : path;
}

function matchesOf({ checkout, path }: Named): string[] {
  const top = fixedStart(path);
  const matches = fileGlob(path);
  const hasDoubleStar = path.includes('**');
  const depthOf = (file: string): number => pathFrom(top, file).split('/').length;
  const entries = walk(checkout.tree, top, (_, file) => hasDoubleStar || depthOf(file) <= depthOf(path));
  const files = entries.filter((entry) => !entry.directory && matches(entry.path)).map((entry) => entry.path);
  // Under `**`, the files of a folder come before those of its subfolders.
  const sortKey = (file: string): string => `${parentPath(file).replaceAll('/', '\x01')}\0${baseName(file)}`;
  return hasDoubleStar ? files.sort((a, b) => compareText(sortKey(a), sortKey(b))) : files;
}

function stopAsMissing({ checkout, path, written, site, start }: Named, what: string, otherFix = ''): never {
  const place = path === written ? '' : ` (${path})`;
  return stopWith({
    rule: 'render/missing',
    site,
    message: isGlob(path)
      ? `no file matches ${quote(written)}${place}`
      : `the ${what} ${quote(written)}${place} does not exist`,
    fix: `${similarEntry(checkout.tree, path)}correct the path or commit the file${otherFix}; ${start}`,
    isGuess: checkout.isGuess,
  });
}

function fileAt({ checkout, written }: Named, path: string): ValuesFile | undefined {
  return entryAt(checkout.tree, path) && valuesFileIn(checkout, path, path === REMOTE_FILE ? written : path);
}

/** The values files of a source, in Argo CD's order. */
export function valueFilesOf(context: SourceContext): Pick<Rendering, 'isGuess'> & { files: ValuesFile[] } {
  const { valueFiles = [], ignoreMissingValueFiles } = context.source.helm ?? {};
  const entries = valueFiles.flatMap(
    (written, index) => resolve(context, written, context.siteOf('helm', 'valueFiles', index)) ?? [],
  );
  const namedPlainly = new Set(entries.filter(({ path }) => !isGlob(path)).map((named) => fileAt(named, named.path)));
  const files = entries.flatMap((named) => {
    const found = (isGlob(named.path) ? matchesOf(named) : [named.path]).flatMap((path) => fileAt(named, path) ?? []);
    if (found.length === 0 && !ignoreMissingValueFiles)
      stopAsMissing(named, 'values file', ', or set `ignoreMissingValueFiles`');
    return isGlob(named.path) ? found.filter((file) => !namedPlainly.has(file)) : found;
  });
  return { files: unique(files), isGuess: entries.some(({ checkout }) => checkout.isGuess) };
}

/** The file of an entry of `fileParameters`. Undefined if it is in a chart that is not in the cache. */
export function parameterFileOf(context: SourceContext, written: string, site: Site): ValuesFile | undefined {
  const named = resolve(context, written, site);
  return named && (fileAt(named, named.path) ?? stopAsMissing(named, 'file'));
}
