import { distance } from 'fastest-levenshtein';
import { isSecretAt } from '../base/credentials';
import { isData } from '../base/data';
import { InputError } from '../base/errors';
import { at, keyOf, positionOf, type Source } from '../base/position';
import { formatList, nearest, pathText, quote } from '../base/text';
import type { ControllerInfo } from '../kube/controller';
import { Document } from '../kube/manifest';
import { childSchema, conform, type SchemaFault, typed, typeText } from '../kube/schema';
import type { Report } from './finding';
import type { Settings } from './settings';
import { newerThanModelled } from './versions';

function describe(value: unknown, isSecret: boolean): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (isData(value)) return 'a map';
  return `the ${typeof value === 'string' ? 'text' : typeof value} ${isSecret ? '(hidden)' : quote(value)}`;
}

const lettersOf = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');
const inOrder = (letters: string): string => [...letters].sort().join('');

/** Whether `key` is `field` with a typing mistake. Names that only share a word, such as `…Namespace`, are not. */
function isMisspelling(key: string, field: string): boolean {
  const written = lettersOf(key);
  const right = lettersOf(field);
  const edits = distance(written, right);
  if (edits === 2 && inOrder(written) === inOrder(right)) return true;
  if (edits <= 3 && written.length >= 4 && right.startsWith(written)) return true;
  if (written.replace(/ies$/, 'y') === right.replace(/ies$/, 'y')) return true;
  return edits <= (written.length >= 6 ? 2 : 1);
}

/** Of the `names` that pass a test, the one that differs least from `name`. */
function closest(name: string, names: readonly string[], passes: (other: string) => boolean): string | undefined {
  const edits = (other: string): number => distance(lettersOf(name), lettersOf(other));
  return names.filter(passes).sort((a, b) => edits(a) - edits(b))[0];
}

/** The field that the unknown `key` of a map was meant to be. It is never one that the map already has. */
export function intendedField(key: string, known: readonly string[], map: object): string | undefined {
  const field = closest(key, known, (name) => isMisspelling(key, name));
  if (field === undefined || Object.hasOwn(map, field)) return undefined;
  // Only one key can take the name.
  const taker = closest(field, Object.keys(map), (other) => !known.includes(other) && isMisspelling(other, field));
  return taker === key ? field : undefined;
}

type UnknownField = SchemaFault & { readonly kind: 'unknown' };

/** The same for a fault. A required field that is absent is likely to be meant, even if its name is not very close. */
export function fieldMeantBy({ path, known, map, schema }: UnknownField): string | undefined {
  const key = String(path.at(-1));
  const absent = (schema.required ?? []).filter((name) => !Object.hasOwn(map, name));
  return intendedField(key, known, map) ?? nearest(key, absent);
}

function unknownFieldFix(key: string, fault: UnknownField, ownOptions: readonly string[] = []): string {
  const { known, map, schema } = fault;
  const field = fieldMeantBy(fault);
  const option = ownOptions.includes(key) ? undefined : intendedField(key, ownOptions, map);
  if (field === undefined && option !== undefined) return `did you mean the option ${quote(option)}?`;
  if (field === undefined) return `remove it, or check its indentation; the fields here are ${formatList(known, 14)}`;
  const wanted = childSchema(schema, field);
  const fits = map[key] === null || typed(map[key], wanted) !== undefined;
  return `rename it to ${quote(field)}${fits ? '' : `, and make it ${typeText(wanted)}`}`;
}

/** A schema fault in words, with its fix. */
export function faultReport(source: Source, fault: SchemaFault): Report & { readonly fix: string } {
  const site = at(source, ...fault.path);
  const field = String(fault.path.at(-1));
  const parent = pathText(fault.path.slice(0, -1));
  const holder = parent ? `${parent} of ${source.subject}` : source.subject;
  if (fault.kind === 'missing')
    return { site, message: `${holder} lacks the required field ${quote(field)}`, fix: `add ${quote(field)}` };
  if (fault.kind === 'unknown')
    return {
      site: keyOf(site),
      message: `${holder} has no field ${quote(field)}`,
      fix: unknownFieldFix(field, fault, source.ownOptions),
    };
  const isSecret = isSecretAt(source instanceof Document ? source.raw : undefined, fault.path);
  const needsQuotes =
    fault.expected.includes('text') &&
    ['number', 'boolean'].includes(typeof fault.found) &&
    !fault.expected.includes('number');
  return {
    site,
    message: `${fault.path.length > 0 ? `${pathText(fault.path)} of ` : ''}${source.subject} must be ${fault.expected}, and is ${describe(fault.found, isSecret)}`,
    fix: needsQuotes
      ? 'put it in quotes: without them YAML reads 1.10 as 1.1, 010 as 8, and yes, no, on and off as booleans'
      : `make it ${fault.expected}`,
  };
}

/** The same for a controller's object. An unknown field or choice is only info if that controller is newer than our schema. */
export function versionedFaultReport(
  source: Source,
  fault: SchemaFault,
  settings: Settings,
  controller: ControllerInfo,
): Report {
  const report = faultReport(source, fault);
  const newer = newerThanModelled(settings, controller);
  const isNovel = fault.kind === 'unknown' || (fault.kind === 'type' && fault.isUnlisted);
  if (!newer || !isNovel) return report;
  if (fault.kind !== 'unknown')
    return {
      ...report,
      severity: 'info',
      message: `${report.message}; ${newer}`,
      consequence: 'That release may have this choice. If it does not, the object is refused.',
      fix: `look for the choice in that release. If it is not there, ${report.fix}`,
    };
  return {
    ...report,
    severity: 'info',
    message: `${report.message} that waves knows; ${newer}`,
    consequence: 'That release may have the field. If it does not, the field has no effect.',
    fix: `look for the field in that release. If it is not there, ${report.fix}`,
  };
}

/** The value of one of our own files, which must have no fault at all. */
export function conformOrThrow<T>(name: string, raw: unknown, source: Source): T {
  const { value, faults } = conform<T>(name, raw);
  if (faults.length === 0) return value;
  const report = faultReport(source, faults.find((fault) => fault.kind !== 'missing') ?? faults[0]);
  throw new InputError(`${report.message}; ${report.fix}`, positionOf(report.site));
}
