import { InputError } from '../base/errors';
import { tracked } from '../base/progress';
import { UnreadablePath } from '../base/tree';
import type { EngineEntry } from '../model/engine';
import { hasEngineApiVersion, isWantedBy, mentionsAnEngine } from '../model/engine';
import type { Unknown } from '../model/finding';
import type { Repository } from '../model/repository';
import { TooLarge } from './disk';
import type { Roles } from './roles';

/** The result of reading every file once. */
export interface Scan {
  /** The files that mention an engine, without templates. */
  readonly parsed: string[];
  /** The Helm templates that have the `apiVersion` of an engine. */
  readonly templates: string[];
  /** The engines whose objects may be in the parsed files. */
  readonly engines: Set<EngineEntry>;
  readonly settings: string[];
  readonly suppressions: string[];
  readonly skipped: (Unknown & { readonly file: string })[];
  readonly unreadable: UnreadablePath[];
}

interface Scanned extends Pick<Repository, 'tree' | 'files'> {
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

/** Notes the engines that a file needs. */
function noteEngines(entries: readonly EngineEntry[], file: string, text: string, found: Scan): void {
  for (const entry of entries) if (!found.engines.has(entry) && isWantedBy(entry, file, text)) found.engines.add(entry);
}

export function scanFiles(repository: Scanned, entries: readonly EngineEntry[], roles: Roles): Scan {
  const found: Scan = {
    parsed: [],
    templates: [],
    engines: new Set(),
    settings: [],
    suppressions: [],
    skipped: [],
    unreadable: [],
  };
  for (const file of tracked('reading file', repository.files)) {
    const text = read(repository, file, found);
    if (entries.some(({ settings }) => settings?.test(text))) found.settings.push(file);
    const hasSuppression = text.includes('waves-ignore');
    if (hasSuppression) found.suppressions.push(file);
    if (!hasSuppression && !mentionsAnEngine(entries, file, text)) continue;
    if (roles.isTemplate(file)) {
      const wanting = entries.filter((entry) => isWantedBy(entry, file, text));
      if (hasEngineApiVersion(wanting, text)) found.templates.push(file);
      continue;
    }
    repository.parse(file, text);
    noteEngines(entries, file, text, found);
    found.parsed.push(file);
  }
  return found;
}
