import { isData } from './data';
import type { Report } from './finding';
import { at, InputError, keyOf, positionOf, type Source } from './position';
import { conform, type SchemaFault } from './schema';
import { nearest, pathText, quote, some } from './text';

function describe(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (isData(value)) return 'a map';
  return `the ${typeof value === 'string' ? 'text' : typeof value} ${quote(value)}`;
}

/** A schema fault in words, with its fix. */
export function faultReport(source: Source, fault: SchemaFault): Report & { readonly fix: string } {
  const site = at(source, ...fault.path);
  const field = String(fault.path.at(-1));
  const parent = pathText(fault.path.slice(0, -1));
  const holder = parent ? `${parent} of ${source.subject}` : source.subject;
  if (fault.kind === 'missing')
    return { site, message: `${holder} lacks the required field ${quote(field)}`, fix: `add ${quote(field)}` };
  if (fault.kind === 'unknown') {
    const near = nearest(field, fault.known);
    const fix = near
      ? `rename it to ${quote(near)}`
      : `remove it, or check its indentation; the fields here are ${some(fault.known, 14)}`;
    return { site: keyOf(site), message: `${holder} has no field ${quote(field)}`, fix };
  }
  const needsQuotes =
    fault.expected.includes('text') &&
    ['number', 'boolean'].includes(typeof fault.found) &&
    !fault.expected.includes('number');
  return {
    site,
    message: `${fault.path.length > 0 ? `${pathText(fault.path)} of ` : ''}${source.subject} must be ${fault.expected}, and is ${describe(fault.found)}`,
    fix: needsQuotes
      ? 'put it in quotes: without them YAML reads 1.10 as 1.1, 010 as 8, and yes, no, on and off as booleans'
      : `make it ${fault.expected}`,
  };
}

/** The value of one of our own files, which must have no fault at all. */
export function conformOrThrow<T>(name: string, raw: unknown, source: Source): T {
  const { value, faults } = conform<T>(name, raw);
  if (faults.length === 0) return value;
  const report = faultReport(source, faults.find((fault) => fault.kind !== 'missing') ?? faults[0]);
  throw new InputError(`${report.message}; ${report.fix}`, positionOf(report.site));
}
