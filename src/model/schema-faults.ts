// Turns the faults that a schema finds into messages and fixes.

import { isSecretAt } from '../base/credentials';
import { isData, type Path } from '../base/data';
import { InputError } from '../base/errors';
import { at, keyOf, positionOf, type Source } from '../base/position';
import { formatList, nearest, pathText, quote } from '../base/text';
import type { ControllerInfo } from '../kube/controller';
import { Document } from '../kube/manifest';
import { childSchema, conform, type SchemaFault, typed, typeText } from '../kube/schema';
import type { Problem, Report } from './finding';
import { intendedField } from './misspelling';
import { schemaFix } from './schema-fixes';
import type { Settings } from './settings';
import { newerThanModelled } from './versions';

function describe(value: unknown, isSecret: boolean): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (isData(value)) return 'a map';
  const type = typeof value === 'string' ? 'text' : typeof value;
  return `the ${type} ${isSecret ? '(hidden)' : quote(value)}`;
}

type UnknownField = SchemaFault & { readonly kind: 'unknown' };
type WrongType = SchemaFault & { readonly kind: 'type' };
type ReportWithFix = Report & { readonly fix: string };

/** The field that an unknown one was meant to be. A required field that is absent counts even if it is less similar. */
export function fieldMeantBy({ path, known, map, schema }: UnknownField): string | undefined {
  const key = String(path.at(-1));
  const absent = (schema.required ?? []).filter((name) => !Object.hasOwn(map, name));
  return intendedField(key, known, map) ?? nearest(key, absent);
}

function unknownFieldFix(key: string, fault: UnknownField, { ownOptions = [], isFromConstruct }: Source): string {
  const { known, map, schema } = fault;
  const field = fieldMeantBy(fault);
  if (field === undefined) {
    const option = ownOptions.includes(key) ? undefined : intendedField(key, ownOptions, map);
    if (option !== undefined) return `did you mean the option ${quote(option)}?`;
    return `remove it${isFromConstruct ? '' : ', or check its indentation'}; the fields here are ${formatList(known, 14)}`;
  }
  const fieldSchema = childSchema(schema, field);
  const hasRightType = map[key] === null || typed(map[key], fieldSchema) !== undefined;
  const rename = `rename it to ${quote(field)}`;
  return hasRightType ? rename : `${rename}, and make it ${typeText(fieldSchema)}`;
}

/** Names a field of an object, or the object itself if `path` is empty. */
function placeText(source: Source, path: Path): string {
  return path.length > 0 ? `${pathText(path)} of ${source.subject}` : source.subject;
}

/**
 * Where and how to put a value in quotes. `plainFix` is for a plain file. Quotes in Helm values do not reach the output,
 * so for a chart this points at the key, which is in the template unless that copies a whole map.
 */
export function quotingAdvice(source: Source, path: Path, plainFix: string): Pick<ReportWithFix, 'site' | 'fix'> {
  const site = at(source, ...path);
  return source instanceof Document && source.isFromTemplate
    ? { site: keyOf(site), fix: 'put the value in quotes; in a template, write `{{ … | quote }}`' }
    : { site, fix: plainFix };
}

const ADD_QUOTES =
  'put it in quotes: without them YAML reads 1.10 as 1.1, 010 as 8, and yes, no, on and off as booleans';

function wrongTypeReport(source: Source, { path, expected, found }: WrongType): ReportWithFix {
  const isSecret = isSecretAt(source instanceof Document ? source.raw : undefined, path);
  const mustBeText = expected.includes('text') && !expected.includes('number');
  const needsQuotes = mustBeText && (typeof found === 'number' || typeof found === 'boolean');
  return {
    ...(needsQuotes
      ? quotingAdvice(source, path, ADD_QUOTES)
      : { site: at(source, ...path), fix: `make it ${expected}` }),
    message: `${placeText(source, path)} must be ${expected}, and is ${describe(found, isSecret)}`,
  };
}

/** A schema fault in words, with its fix. */
export function faultReport(source: Source, fault: SchemaFault): ReportWithFix {
  if (fault.kind === 'type') return wrongTypeReport(source, fault);
  const site = at(source, ...fault.path);
  const field = String(fault.path.at(-1));
  const parent = placeText(source, fault.path.slice(0, -1));
  if (fault.kind === 'missing') {
    return { site, message: `${parent} lacks the required field ${quote(field)}`, fix: `add ${quote(field)}` };
  }
  return {
    site: keyOf(site),
    message: `${parent} has no field ${quote(field)}`,
    fix: unknownFieldFix(field, fault, source),
  };
}

/** A schema fault that lowering finds, with its rule. Each field that lowering reads is about the order. */
export function faultProblem(source: Source, fault: SchemaFault): Problem & ReportWithFix {
  const rule = fault.kind === 'unknown' ? 'schema/unknown-field' : 'schema/invalid';
  return { ...faultReport(source, fault), rule, autofix: schemaFix(fault, [], { orders: /./ }) };
}

/** Whether a top-level key is by its name only a place for YAML anchors. */
export function holdsAnchors(key: string): boolean {
  return /^(x-|[._])|anchors?$/i.test(key);
}

/** Like `faultReport`, but an unknown field or choice is only info if the controller is newer than our schema. */
export function versionedFaultReport(
  source: Source,
  fault: SchemaFault,
  settings: Settings,
  controller: ControllerInfo,
): Report {
  const report = faultReport(source, fault);
  const newer = newerThanModelled(settings, controller);
  if (!newer) return report;
  if (fault.kind === 'unknown') {
    return {
      ...report,
      severity: 'info',
      message: `${report.message} that waves knows; ${newer}`,
      consequence: 'That release may have the field. If it does not, the field has no effect.',
      fix: `look for the field in that release. If it is not there, ${report.fix}`,
    };
  }
  if (fault.kind === 'type' && fault.isUnlisted) {
    return {
      ...report,
      severity: 'info',
      message: `${report.message}; ${newer}`,
      consequence: 'That release may have this choice. If it does not, the object is refused.',
      fix: `look for the choice in that release. If it is not there, ${report.fix}`,
    };
  }
  return report;
}

/** Reads the value of one of waves' own files, and throws if it has any fault. */
export function conformOrThrow<T>(name: string, raw: unknown, source: Source): T {
  const { value, faults } = conform<T>(name, raw);
  if (faults.length === 0) return value;
  // A required field is often missing only because it is misspelt, so any other fault is reported first.
  const fault = faults.find(({ kind }) => kind !== 'missing') ?? faults[0];
  const { message, fix, site } = faultReport(source, fault);
  throw new InputError(`${message}; ${fix}`, positionOf(site));
}
