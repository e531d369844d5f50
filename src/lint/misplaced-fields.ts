import { dig, groupBy, type Path, startsWith } from '../base/data';
import { at, keyOf } from '../base/position';
import { formatList, pathText, quote } from '../base/text';
import type { Document, Manifest } from '../kube/manifest';
import { childSchema, type Schema, type SchemaFault, schemaNamed, typed } from '../kube/schema';
import type { Report } from '../model/finding';
import { fieldMeantBy } from '../model/schema-faults';
import type { Settings } from '../model/settings';
import { newerThanModelled } from '../model/versions';

/** Unknown fields of one map that are all fields of a map just below it or above it: one slip of indentation. */
export interface Misplaced {
  readonly faults: readonly SchemaFault[];
  /** The map that they belong in. */
  readonly home: Path;
}

const nameOf = ({ path }: SchemaFault): string => String(path.at(-1));

/** Whether a field is missing only because of these, which hold it or would bring its map into being. */
export function explains({ faults, home }: Misplaced, missing: SchemaFault): boolean {
  return startsWith(home, missing.path) || faults.some((fault) => startsWith(missing.path, [...home, nameOf(fault)]));
}

/** The maps one level below `parent`, then those above it, nearest first. */
function neighboursOf(parent: Path, schema: Schema | undefined): Path[] {
  const below = Object.keys(schema?.properties ?? {}).map((key) => [...parent, key]);
  return [...below, ...parent.map((_, index) => parent.slice(0, -1 - index))];
}

export function misplacedFields({ document, faults, kind }: Manifest<unknown>, settings: Settings): Misplaced[] {
  // A newer release may have moved the fields.
  if (faults.length === 0 || newerThanModelled(settings, kind.controller)) return [];
  const unknown = faults.filter((fault) => fault.kind === 'unknown' && fieldMeantBy(fault) === undefined);
  const missing = faults.filter((fault) => fault.kind === 'missing');
  const schemaAt = (path: Path): Schema | undefined => path.reduce(childSchema, schemaNamed(kind.schema));
  const fitsIn = (home: Path, fault: SchemaFault): boolean => {
    const field = dig(schemaAt(home)?.properties, nameOf(fault)) as Schema | undefined;
    const isFree = dig(document.raw, ...home, nameOf(fault)) === undefined;
    return field !== undefined && isFree && typed(dig(document.raw, ...fault.path), field) !== undefined;
  };
  return [...groupBy(unknown, ({ path }) => pathText(path.slice(0, -1))).values()].flatMap((siblings) => {
    const parent = siblings[0].path.slice(0, -1);
    const isWritten = ({ home }: Misplaced): number => Number(dig(document.raw, ...home) !== undefined);
    return (
      neighboursOf(parent, schemaAt(parent))
        .map((home): Misplaced => ({ home, faults: siblings.filter((fault) => fitsIn(home, fault)) }))
        // One field alone may fit by chance, unless its place lacks it.
        .filter(
          (group) =>
            group.faults.length > 1 || (group.faults.length === 1 && missing.some((fault) => explains(group, fault))),
        )
        .sort((a, b) => b.faults.length - a.faults.length || isWritten(b) - isWritten(a))
        .slice(0, 1)
    );
  });
}

export function misplacedReport(document: Document, { faults, home }: Misplaced): Report {
  const [{ path }] = faults;
  const parent = pathText(path.slice(0, -1));
  const place = home.length > 0 ? `under ${pathText(home)}` : 'at the top level';
  const [fields, belong, them] = faults.length > 1 ? ['fields', 'they belong', 'them'] : ['field', 'it belongs', 'it'];
  const names = formatList(faults.map(nameOf).map(quote));
  return {
    site: keyOf(at(document, ...path)),
    message: `${parent && `${parent} of `}${document.subject} has no ${fields} ${names}; ${belong} ${place}`,
    fix: `put ${them} ${place}; in YAML, check the indentation`,
  };
}
