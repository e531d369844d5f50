import { canonical, dig, digList, digText } from '../../base/data';
import { unicodeEscape } from '../../base/text';
import { sha256 } from '../cache';

/** The fields of a dependency, in the order in which Helm writes them. */
const FIELDS = ['name', 'version', 'repository', 'condition', 'tags', 'enabled', 'import-values', 'alias'];
const ALWAYS_WRITTEN = ['name', 'repository'];

function dependencyJson(dependency: unknown): string {
  const entries = FIELDS.flatMap((field) => {
    const value = dig(dependency, field) ?? '';
    const isEmpty = Array.isArray(value) ? value.length === 0 : !value;
    return isEmpty && !ALWAYS_WRITTEN.includes(field) ? [] : `"${field}":${canonical(value)}`;
  });
  return `{${entries.join(',')}}`;
}

/** Helm would first turn a number into text, and an alias such as `@stable` into the URL that the user gave it. */
function isHashedAsWritten(dependency: unknown): boolean {
  const hasAlias = /^(@|alias:)/.test(digText(dependency, 'repository') ?? '');
  const hasOddSpace = Object.values(dependency ?? {}).some((value) => /[^\S ]/.test(String(value)));
  return !hasAlias && !hasOddSpace && typeof dig(dependency, 'version') === 'string';
}

/** Whether a Chart.lock is certainly not that of a Chart.yaml, so that `helm dependency build` refuses it. */
export function isStaleLock(chart: unknown, lock: unknown): boolean {
  const lists = [digList(chart, 'dependencies'), digList(lock, 'dependencies')];
  if (digText(chart, 'apiVersion') !== 'v2' || !lists.flat().every(isHashedAsWritten)) return false;
  const json = `[${lists.map((list) => `[${list.map(dependencyJson).join(',')}]`).join(',')}]`;
  return digText(lock, 'digest') !== `sha256:${sha256(json.replace(/[<>&]/g, unicodeEscape))}`;
}
