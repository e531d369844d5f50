import { dig, groupBy, type Path, startsWith } from '../base/data';
import { at, keyOf, type Source } from '../base/position';
import { formatList, pathText, quote } from '../base/text';
import type { Manifest } from '../kube/manifest';
import { childSchema, type Schema, type SchemaFault, schemaNamed, typed } from '../kube/schema';
import type { Report } from '../model/finding';
import { fieldMeantBy } from '../model/schema-faults';
import type { Settings } from '../model/settings';
import { newerThanModelled } from '../model/versions';

/** Unknown fields of one map that are all valid in a map below or above it. One indentation mistake explains them. */
export interface MisplacedFields {
  readonly faults: readonly SchemaFault[];
  /** The path of the map that they belong in. */
  readonly intendedParent: Path;
  /** The first fault is the key of that map, which is indented as far as its fields. */
  readonly startsWithKey?: boolean;
  /** They fit another map just as well. */
  readonly isAmbiguous?: boolean;
}

const nameOf = ({ path }: SchemaFault): string => String(path.at(-1));

/** Whether a missing field would be present if the misplaced fields were in the right place. */
export function explainsMissing({ faults, intendedParent }: MisplacedFields, missing: SchemaFault): boolean {
  if (startsWith(intendedParent, missing.path)) return true;
  return faults.some((fault) => startsWith(missing.path, [...intendedParent, nameOf(fault)]));
}

/** Whether the fields would leave an item of a list. Their author may have meant them for that one target or step. */
export function leavesListItem({ faults: [{ path }], intendedParent }: MisplacedFields): boolean {
  return (
    !startsWith(intendedParent, path.slice(0, -1)) &&
    path.slice(intendedParent.length).some((key) => typeof key === 'number')
  );
}

/** The maps one level below `parent`, then those above it, nearest first. */
function neighboursOf(parent: Path, schema: Schema | undefined): Path[] {
  const below = Object.keys(schema?.properties ?? {}).map((key) => [...parent, key]);
  const above = parent.map((_, index) => parent.slice(0, -1 - index));
  return [...below, ...above];
}

function schemaAt({ kind }: Manifest<unknown>, path: Path): Schema | undefined {
  return path.reduce(childSchema, schemaNamed(kind.schema));
}

/** Whether the map at `parent` may have this field with this value, and does not have the field yet. */
function fitsIn(manifest: Manifest<unknown>, parent: Path, fault: SchemaFault): boolean {
  const { raw } = manifest.document;
  const field = dig(schemaAt(manifest, parent)?.properties, nameOf(fault)) as Schema | undefined;
  const isFree = dig(raw, ...parent, nameOf(fault)) === undefined;
  return field !== undefined && isFree && typed(dig(raw, ...fault.path), field) !== undefined;
}

/** A key that is indented as far as its own fields has no value. The key and its fields all land in the map before it. */
function withIndentedKey(manifest: Manifest<unknown>, siblings: readonly SchemaFault[]): MisplacedFields | undefined {
  const { raw } = manifest.document;
  for (const key of siblings.filter(({ path }) => path.length > 1 && dig(raw, ...path) === null)) {
    const intendedParent = [...key.path.slice(0, -2), nameOf(key)];
    const fields = siblings.filter((fault) => fitsIn(manifest, intendedParent, fault));
    if (fields.length > 0 && dig(raw, ...intendedParent) === undefined)
      return { faults: [key, ...fields], intendedParent, startsWithKey: true };
  }
  return undefined;
}

/** Finds the nearby map that fits most of the unknown fields of one map. In a tie, a map that already exists wins. */
function findBestPlace(manifest: Manifest<unknown>, siblings: readonly SchemaFault[]): MisplacedFields | undefined {
  const parent = siblings[0].path.slice(0, -1);
  const candidates = neighboursOf(parent, schemaAt(manifest, parent)).map((intendedParent) => ({
    intendedParent,
    faults: siblings.filter((fault) => fitsIn(manifest, intendedParent, fault)),
  }));
  const missing = manifest.faults.filter((fault) => fault.kind === 'missing');
  const exists = ({ intendedParent }: MisplacedFields): boolean =>
    dig(manifest.document.raw, ...intendedParent) !== undefined;
  const isLikely = (group: MisplacedFields): boolean => {
    if (group.faults.length !== 1) return group.faults.length > 1;
    // A single field may fit by chance. It counts if it supplies a missing field, or if it is one level away from the only
    // written map that has room for it.
    const written = candidates.filter((other) => exists(other) && other.faults.includes(group.faults[0]));
    const isOneLevelAway = group.intendedParent.length >= parent.length - 1;
    return (
      missing.some((fault) => explainsMissing(group, fault)) ||
      (isOneLevelAway && written.length === 1 && written[0] === group)
    );
  };
  const ranked = candidates
    .filter(isLikely)
    .sort((a, b) => b.faults.length - a.faults.length || Number(exists(b)) - Number(exists(a)));
  const [best, second] = ranked;
  const isAmbiguous = second && second.faults.length === best.faults.length && exists(second) === exists(best);
  return best && { ...best, isAmbiguous };
}

export function misplacedFields(manifest: Manifest<unknown>, settings: Settings): MisplacedFields[] {
  const { faults, kind } = manifest;
  // A newer version of the controller may have moved the fields.
  if (faults.length === 0 || newerThanModelled(settings, kind.controller)) return [];
  const unknown = faults.filter((fault) => fault.kind === 'unknown' && fieldMeantBy(fault) === undefined);
  const byParent = groupBy(unknown, ({ path }) => pathText(path.slice(0, -1)));
  return [...byParent.values()].flatMap(
    (siblings) => withIndentedKey(manifest, siblings) ?? findBestPlace(manifest, siblings) ?? [],
  );
}

export function misplacedReport(document: Source, { faults, intendedParent, startsWithKey }: MisplacedFields): Report {
  const [{ path }] = faults;
  const parent = pathText(path.slice(0, -1));
  const owner = parent ? `${parent} of ${document.subject}` : document.subject;
  const site = keyOf(at(document, ...path));
  if (startsWithKey && !document.isFromConstruct)
    return {
      site,
      message: `${quote(path.at(-1))} is indented too far, so it and its fields are part of ${owner}`,
      fix: 'indent this line one level less',
    };
  const place = intendedParent.length > 0 ? `under ${pathText(intendedParent)}` : 'at the top level';
  const names = formatList(faults.map(nameOf).map(quote));
  const isSingle = faults.length === 1;
  return {
    site,
    message: isSingle
      ? `${owner} has no field ${names}; it belongs ${place}`
      : `${owner} has no fields ${names}; they belong ${place}`,
    fix: `put ${isSingle ? 'it' : 'them'} ${place}${document.isFromConstruct ? '' : '; in YAML, check the indentation'}`,
  };
}
