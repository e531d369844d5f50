// Finds the files of one source, chooses its tool, and renders it.

import { isData, toList, withFields } from '../../../base/data';
import { quote } from '../../../base/text';
import { entryAt, isWithin, joinPath, similarEntry } from '../../../base/tree';
import { KUSTOMIZATION_NAMES } from '../../../kube/kustomize';
import { type Checkout, ownPath } from '../../../model/checkout';
import type { Work } from '../../../model/job';
import type { Known } from '../../../model/known';
import { PLUGIN, type Rendering, stopWith, untilStop, whyNotFetched } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import { isDeclaredRoot } from '../declared-roots';
import type { ApplicationSource } from '../types/application';
import { renderDirectory } from './directory';
import { renderHelm } from './helm';
import { renderKustomize } from './kustomize';
import { withOverrides } from './overrides';
import { hasDiscoveringPlugin } from './repo-server';
import type { SourceContext, WrittenSource } from './source';
import { instanceName, substitution } from './variables';

const TOOLS = ['helm', 'kustomize', 'directory', 'plugin'] as const;

type Tool = (typeof TOOLS)[number];

/** What all sources of an Application have in common. */
export type ApplicationContext = Pick<SourceContext, 'repository' | 'target' | 'refs'>;

/** A map or list with any entry is an option, even if that entry is false. Only `jsonnet` has options of its own. */
function isEmpty(options: object): boolean {
  return Object.entries(options).every(([key, value]) => {
    if (typeof value !== 'object' || value === null) return !value;
    return key === 'jsonnet' ? isEmpty(value) : Object.keys(value).length === 0;
  });
}

/** The controller removes a tool without options from `source`, though not from an entry of `sources`. */
export function withoutEmptyTools(source: ApplicationSource): ApplicationSource {
  // An empty `plugin` is removed too, but it shows that a plugin is meant to find the folder by itself.
  const empty = TOOLS.filter((tool) => tool !== 'plugin' && isData(source[tool]) && isEmpty(source[tool]));
  return empty.length === 0 ? source : { ...source, ...Object.fromEntries(empty.map((tool) => [tool, undefined])) };
}

function namedTool({ source, siteOf }: WrittenSource): Tool | undefined {
  const [first, second] = TOOLS.filter((tool) => source[tool]);
  if (!second) return first;
  return stopWith({
    rule: 'render/invalid',
    site: { ...siteOf(second), part: 'key' },
    message: `the source has both \`${first}\` and \`${second}\`, and Argo CD allows only one tool`,
    fix: 'remove one of them',
  });
}

/** Of several files that show a tool, the last decides. */
function detectedTool({ tree }: Checkout, folder: string): Tool {
  const { name } = (tree.list(folder) ?? []).findLast(
    (entry) => !entry.directory && (entry.name.endsWith('Chart.yaml') || KUSTOMIZATION_NAMES.includes(entry.name)),
  ) ?? { name: '' };
  if (name === '') return 'directory';
  return name.endsWith('Chart.yaml') ? 'helm' : 'kustomize';
}

function requireFolder({ source, siteOf }: WrittenSource, { tree, folder: base }: Checkout, folder: string): void {
  const entry = entryAt(tree, folder);
  if (entry?.directory) return;
  const path = quote(source.path);
  const site = siteOf('path');
  if (entry)
    stopWith({
      rule: 'render/invalid',
      site,
      message: `the path ${path} is a file, and must be a folder`,
      fix: 'name its folder, and select the file with `directory.include`',
    });
  const where = base === undefined ? `${source.repoURL} at ${source.targetRevision || 'HEAD'}` : 'this repository';
  stopWith({
    rule: 'render/missing',
    site,
    message: `the path ${path} does not exist in ${where}`,
    cause: 'the path',
    fix: `${similarEntry(tree, folder)}correct the path, or commit the folder`,
  });
}

function* renderFolder(shared: ApplicationContext, written: WrittenSource, checkout?: Checkout): Work<Rendering> {
  const { repository, target } = shared;
  const folder = written.source.chart ? '' : joinPath(written.source.path ?? '');
  if (checkout) requireFolder(written, checkout, folder);
  const merged = checkout ? withOverrides(written, checkout, folder, instanceName(repository, target)) : written;
  const substitute = substitution(repository, target, merged.source, checkout);
  const context = { checkout, folder, substitute, ...shared, ...merged };
  const named = namedTool(merged);
  const tool = named ?? (checkout ? detectedTool(checkout, folder) : 'helm');
  if (tool === 'plugin') return { resources: [], unknown: PLUGIN };
  if (tool === 'helm' || !checkout) return withPluginDoubt(repository, named, yield* renderHelm(context));
  const local = { ...context, checkout };
  return withPluginDoubt(
    repository,
    named,
    tool === 'kustomize' ? yield* renderKustomize(local) : renderDirectory(local),
  );
}

/** A plugin that takes over a source may make the files that it lacks here. */
function withPluginDoubt(repository: Repository, named: Tool | undefined, rendering: Rendering): Rendering {
  const mayBeTaken = !named && Boolean(rendering.faults?.length) && hasDiscoveringPlugin(repository);
  return mayBeTaken ? { ...rendering, isGuess: true } : rendering;
}

function filesOf({ repository, target }: ApplicationContext, { source }: WrittenSource): Known<Checkout> {
  const { repoURL = '', chart, path = '', targetRevision } = source;
  if (isDeclaredRoot(repository, target.document)) return repository.filesIn('');
  if (!chart && !repoURL.startsWith('oci://')) return repository.filesAt(repoURL, targetRevision, joinPath(path));
  const value = repository.fetched({ type: 'chart', url: repoURL, chart, version: targetRevision });
  return value ? { value } : { unknown: whyNotFetched([repoURL, chart, targetRevision]) };
}

function requireRelativePath({ source, siteOf }: WrittenSource): void {
  const { path, chart } = source;
  if (chart) return;
  const refuse = (message: string, fix: string): never =>
    stopWith({ rule: 'render/invalid', site: siteOf('path'), message, fix });
  if (!path)
    refuse(
      'the source has neither `path` nor `chart`',
      'set one of them; for the top of the repository, write `path: .`',
    );
  else if (path.startsWith('/')) refuse(`the path ${quote(path)} is absolute`, 'remove the leading /');
  else if (isWithin(joinPath(path), '..'))
    refuse(`the path ${quote(path)} is outside the repository`, 'write it from the top of the repository');
}

export function* renderSource(shared: ApplicationContext, written: WrittenSource): Work<Rendering> {
  const { source } = written;
  requireRelativePath(written);
  namedTool(written);
  const { value: checkout, unknown } = filesOf(shared, written);
  // The options of a chart can be checked without the chart, and may name files of this repository.
  if (!checkout && !source.chart && !source.helm) return { resources: [], unknown };
  const rendering = yield* untilStop(renderFolder(shared, written, checkout));
  if (!checkout) return rendering.faults?.length ? rendering : { ...rendering, unknown };
  const inputs = rendering.inputs ?? toList(ownPath(checkout, joinPath(source.path ?? '')));
  return withFields(rendering, { inputs, isGuess: rendering.isGuess || checkout.isGuess });
}
