import { existsSync } from 'node:fs';
import { groupBy, sortedBy } from '../base/data';
import { InputError } from '../base/errors';
import { parseOrThrow } from '../kube/parse-file';
import type { Finding } from '../model/finding';
import { conformOrThrow } from '../model/schema-faults';
import type { Baseline, BaselineEntry } from '../model/settings';
import { readText } from '../repository/disk';

export const keyOf = ({ rule, file, subject }: BaselineEntry): string => [file, rule, subject].join('\0');

export function readBaseline(path: string, name: string): readonly BaselineEntry[] {
  const text = existsSync(path) ? readText(path, name) : '';
  const documents = parseOrThrow(name, text);
  // A file of comments, such as Markdown headings, holds no document, and must not be overwritten as an empty baseline.
  if (text.trim() !== '' && documents.length !== 1)
    throw new InputError(`${name} is not a baseline. Name a baseline, or a file that does not exist yet.`);
  const [document] = documents;
  const baseline = document && conformOrThrow<Baseline>('baseline', document.raw, document);
  if (baseline && baseline.version !== 1)
    throw new InputError(
      `${name} has format version ${baseline.version}, and this waves reads 1. Upgrade cdk8s-waves.`,
    );
  return baseline?.findings ?? [];
}

export function baselineText(entries: readonly BaselineEntry[]): string {
  const findings = sortedBy(entries, keyOf).map(({ file, rule, subject }) => ({ file, rule, subject }));
  return `${JSON.stringify({ version: 1, findings }, null, 2)}\n`;
}

/** Each entry excuses one finding with its key, so a second of the same kind is still new. */
export function subtract<T extends BaselineEntry>(
  findings: readonly Finding[],
  entries: readonly T[],
  key: (item: BaselineEntry) => string = keyOf,
): { fresh: Finding[]; stale: T[] } {
  const left = groupBy(entries, key);
  return { fresh: findings.filter((finding) => !left.get(key(finding))?.pop()), stale: [...left.values()].flat() };
}
