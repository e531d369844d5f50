import { InputError } from '../base/errors';
import { tracked } from '../base/progress';
import { baseName, parentPath, UnreadablePath } from '../base/tree';
import { isKustomization } from '../kube/kustomize';
import type { Document } from '../kube/manifest';
import type { EngineEntry } from '../model/engine';
import { isWantedBy, mentionsAnEngine } from '../model/engine';
import { UNRENDERED, type Unknown } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Renderer } from '../render/renderer';
import { TooLarge } from './disk';
import type { Roles } from './roles';

/** The result of reading every file once. */
export interface Scan {
  /** The files that mention an engine, without templates and without the files that were rendered. */
  readonly parsed: string[];
  readonly rendered: Document[];
  /** The engines whose objects may be in those files and documents. */
  readonly engines: Set<EngineEntry>;
  readonly settings: string[];
  readonly suppressions: string[];
  readonly skipped: (Unknown & { readonly file: string })[];
  readonly unreadable: UnreadablePath[];
}

interface Scanned extends Pick<Repository, 'tree' | 'files' | 'documentsIn'> {
  parse(file: string, text: string): unknown;
}

function read({ tree }: Scanned, file: string, found: Scan): string {
  try {
    return tree.read(file) ?? '';
  } catch (error) {
    if (error instanceof UnreadablePath) {
      found.unreadable.push(error);
      return '';
    }
    if (!(error instanceof TooLarge)) throw error;
    // A JSON file of that size is data, and is not a reason to refuse the repository.
    if (!file.endsWith('.json'))
      throw new InputError(`${error.message}; split it, or add it to \`ignore\` in waves.yaml`);
    found.skipped.push({
      file,
      reason: 'it is larger than the limit for one file',
      remedy: 'add it to `ignore` in waves.yaml',
    });
    return '';
  }
}

/** Renders each outermost kustomization and chart that has a file of an engine. Returns the files that this replaces. */
function renderAll(
  repository: Scanned,
  roles: Roles,
  renderer: Renderer,
  relevant: ReadonlySet<string>,
  found: Scan,
): Set<string> {
  const replaced = new Set<string>();
  const isOutermost = (file: string): boolean =>
    isKustomization(file)
      ? !roles.isUsed(file) && repository.documentsIn(file)[0]?.kind !== 'Component'
      : baseName(file) === 'Chart.yaml' && !replaced.has(file);
  for (const file of tracked('rendering file', repository.files)) {
    const inputs = isOutermost(file) ? renderer.inputsOf(parentPath(file)) : [];
    if (!inputs.some((input) => relevant.has(input))) continue;
    const { documents, failure } = renderer.render(parentPath(file)) ?? {};
    if (failure) found.skipped.push({ file, ...failure });
    if (!documents) continue;
    for (const input of inputs) replaced.add(input);
    for (const document of documents) found.rendered.push(document);
  }
  return replaced;
}

/** Notes the engines that a file or a rendered document needs. */
function noteEngines(entries: readonly EngineEntry[], file: string, text: string, found: Scan): void {
  for (const entry of entries) if (!found.engines.has(entry) && isWantedBy(entry, file, text)) found.engines.add(entry);
}

export function scanFiles(
  repository: Scanned,
  entries: readonly EngineEntry[],
  roles: Roles,
  renderer: Renderer | undefined,
): Scan {
  const found: Scan = {
    parsed: [],
    rendered: [],
    engines: new Set(),
    settings: [],
    suppressions: [],
    skipped: [],
    unreadable: [],
  };
  const relevant = new Set<string>();
  for (const file of tracked('reading file', repository.files)) {
    const text = read(repository, file, found);
    if (entries.some(({ settings }) => settings?.test(text))) found.settings.push(file);
    const hasSuppression = text.includes('waves-ignore');
    if (hasSuppression) found.suppressions.push(file);
    if (!hasSuppression && !mentionsAnEngine(entries, file, text)) continue;
    relevant.add(file);
    if (roles.isTemplate(file)) continue;
    repository.parse(file, text);
    noteEngines(entries, file, text, found);
  }
  const replaced = renderer ? renderAll(repository, roles, renderer, relevant, found) : undefined;
  for (const { file, raw } of found.rendered) noteEngines(entries, file, JSON.stringify(raw), found);
  for (const file of relevant) {
    if (replaced?.has(file)) continue;
    if (!roles.isTemplate(file)) found.parsed.push(file);
    else if (!renderer) found.skipped.push({ file, ...UNRENDERED });
  }
  return found;
}
