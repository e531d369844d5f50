import { existsSync } from 'node:fs';
import { groupBy, sortedBy } from '../base/data';
import { InputError } from '../base/errors';
import { baseName } from '../base/tree';
import { parseOrThrow } from '../kube/parse-file';
import { type Finding, objectOf } from '../model/finding';
import { conformOrThrow } from '../model/schema-faults';
import type { Baseline, BaselineEntry } from '../model/settings';
import { readText } from '../repository/disk';

/**
 * The subject of a document that has no kind starts with its file, which is in the output if the document is compiled.
 * An entry for such a document may have that file, or the file of the YAML source.
 */
export function keyOf({ rule, file, subject }: BaselineEntry): string {
  const object = objectOf({ subject });
  return [baseName(object) === baseName(file) ? object : file, rule, subject].join('\0');
}

export function readBaseline(path: string, name: string): readonly BaselineEntry[] {
  const text = existsSync(path) ? readText(path, name) : '';
  const documents = parseOrThrow(name, text);
  // A file with only comments, or Markdown headings, has no document. It must not pass as empty and be overwritten.
  if (text.trim() !== '' && documents.length !== 1)
    throw new InputError(`${name} is not a baseline. Name a baseline, or a file that does not exist yet.`);
  const [document] = documents;
  const baseline = document && conformOrThrow<Baseline>('baseline', document.raw, document);
  if (baseline && baseline.version !== 1)
    throw new InputError(
      `${name} has format version ${baseline.version}, but this version of waves reads only version 1. Upgrade cdk8s-waves.`,
    );
  return baseline?.findings ?? [];
}

export function baselineText(entries: readonly BaselineEntry[]): string {
  const findings = sortedBy(entries, keyOf).map(({ file, rule, subject }) => ({ file, rule, subject }));
  return `${JSON.stringify({ version: 1, findings }, null, 2)}\n`;
}

/**
 * Returns the findings that no entry matches, and the entries that match no finding.
 * Each entry matches only one finding, so a second finding with the same key is new.
 */
export function subtract<T extends BaselineEntry>(
  findings: readonly Finding[],
  entries: readonly T[],
  key: (item: BaselineEntry) => string = keyOf,
): { fresh: Finding[]; stale: T[] } {
  const unmatched = groupBy(entries, key);
  const fresh: Finding[] = [];
  for (const finding of findings) {
    const entry = unmatched.get(key(finding))?.pop();
    if (!entry) fresh.push(finding);
  }
  return { fresh, stale: [...unmatched.values()].flat() };
}
