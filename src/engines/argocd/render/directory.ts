// Reads a folder of plain manifests as Argo CD does.
import { cached, digText, isData, remember, toList } from '../../../base/data';
import { nameGlob } from '../../../base/glob';
import type { Site, Source } from '../../../base/position';
import { pathFrom, type Tree, walk } from '../../../base/tree';
import { type Document, documentAt } from '../../../kube/manifest';
import { hasPlaceholder } from '../../../kube/placeholders';
import { type Checkout, ownPath } from '../../../model/checkout';
import { faultSiteIn } from '../../../model/fault-sites';
import type { Unknown } from '../../../model/finding';
import type { RenderFault, Rendering } from '../../../model/rendering';
import type { DirectorySource } from '../types/application';
import type { LocalSource } from './source';

const JSONNET: Unknown = { reason: 'waves does not run Jsonnet', remedy: 'pipe its output to `waves lint -`' };
const TOO_LARGE: Unknown = { reason: 'a file is past a limit of waves', remedy: 'run `waves lint` on that file' };

/** Why Argo CD fails on a file. */
interface Refusal {
  readonly file: string;
  readonly problem: string;
  readonly line?: number;
  readonly column?: number;
  readonly fix: string;
}

interface FileContents {
  readonly documents: readonly Document[];
  readonly refusal?: Refusal;
  readonly unknown?: Unknown;
}

const LEAVE_OUT = 'keep Argo CD from reading the file with `directory.exclude`';

function readJson(checkout: Checkout, file: string, text: string): FileContents {
  let problem: string | undefined;
  try {
    const value = JSON.parse(text);
    if (!isData(value) || !digText(value, 'kind')) problem = 'is not an object with a `kind`';
  } catch {
    problem = 'is not exactly one JSON value';
  }
  if (!problem) return { documents: checkout.parse(file).documents };
  return { documents: [], refusal: { file, problem, fix: `correct it, or ${LEAVE_OUT}` } };
}

function readYaml(checkout: Checkout, file: string, text: string): FileContents {
  const { documents, broken, first } = checkout.parse(file);
  const withoutKind = documents.find(({ raw }) => !digText(raw, 'kind'));
  if (broken.length === 0 && !withoutKind) return { documents };
  if (broken.some(({ fault }) => fault.limit)) return { documents: [], unknown: TOO_LARGE };
  const startsWithResource = first === 'value' && documents[0] !== withoutKind;
  // Argo CD skips a file that does not look like it is meant to have resources.
  if (!startsWithResource && !['apiVersion:', 'kind:', 'metadata:'].every((word) => text.includes(word)))
    return { documents: [] };
  const fault = broken[0]?.fault;
  const { line, column } = fault ?? withoutKind?.locate([]) ?? {};
  const problem = fault ? `is not valid YAML: ${fault.message}` : 'has a document with no `kind`';
  return { documents, refusal: { file, problem, line, column, fix: `correct it, or ${LEAVE_OUT}` } };
}

function readFile(checkout: Checkout, file: string): FileContents {
  const text = checkout.tree.read(file) ?? '';
  if (text.includes('+argocd:skip-file-rendering')) return { documents: [] };
  if (file.endsWith('.jsonnet')) return { documents: [], unknown: JSONNET };
  return file.endsWith('.json') ? readJson(checkout, file, text) : readYaml(checkout, file, text);
}

/** The files of a folder that Argo CD reads, in its order. */
export function manifestFilesIn(tree: Tree, folder: string, options: DirectorySource): string[] {
  const isIncluded = nameGlob(options.include || '*');
  const isExcluded = nameGlob(options.exclude ?? '');
  return walk(tree, folder, ({ directory }) => !directory || options.recurse === true)
    .filter(
      ({ directory, name }) => !directory && (options.disableExtensionFilter || /\.(ya?ml|json|jsonnet)$/.test(name)),
    )
    .map(({ path }) => path)
    .filter((file) => isIncluded(pathFrom(folder, file)) && !isExcluded(pathFrom(folder, file)));
}

const UNFILLED: Unknown = {
  reason: 'a file has placeholders that do not parse',
  remedy: 'fill those in, and pipe the result to `waves lint -`',
};

function renderingOf(checkout: Checkout, folder: string, options: DirectorySource, site: Site): Rendering {
  const files = manifestFilesIn(checkout.tree, folder, options).map((file) => readFile(checkout, file));
  const documents = files.flatMap((file) => file.documents).filter(({ raw }) => digText(raw, 'kind'));
  const hasUnfilled = ({ file, line }: Refusal): boolean =>
    line !== undefined && hasPlaceholder(checkout.tree.read(file)?.split('\n')[line - 1], false);
  const refusals = files.flatMap(({ refusal }) => toList(refusal));
  const faultOf = ({ file, problem, line, column, fix }: Refusal): RenderFault => ({
    rule: 'render/failed',
    site: faultSiteIn(checkout, file, site, line, column),
    message: `${ownPath(checkout, file) ?? file} ${problem}`,
    fix,
  });
  return {
    resources: checkout.folder === undefined ? documents.map(({ raw }) => documentAt(site, raw)) : documents,
    faults: refusals.filter((refusal) => !hasUnfilled(refusal)).map(faultOf),
    unknown: refusals.some(hasUnfilled) ? UNFILLED : files.find(({ unknown }) => unknown)?.unknown,
    inputs: toList(ownPath(checkout, folder)),
  };
}

/** All targets share the rendering of a folder of this repository. That of any other points at the unit that names it. */
const renderings = cached((_: Checkout) => cached((_owner: Source | Checkout) => new Map<string, Rendering>()));

export function renderDirectory({ checkout, folder, source, siteOf }: LocalSource): Rendering {
  const options = source.directory ?? {};
  const site = siteOf('path');
  const known = renderings(checkout)(checkout.folder === undefined ? site.source : checkout);
  return remember(known, JSON.stringify([folder, options]), () => renderingOf(checkout, folder, options, site));
}
