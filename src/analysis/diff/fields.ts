import { isMarkedSecret, isSecretName, looksSecret } from '../../base/credentials';
import { canonical, defined, dig, digText, groupBy, isData, type Path, unique } from '../../base/data';
import { pathText, quote } from '../../base/text';
import type { FieldChange, FieldEdit } from '../../model/change';
import { FILE_CONTENT, HIDDEN_VALUE } from '../../model/change';
import { parseChunk, splitDocuments } from '../../yaml/read';

/** A value as the diff prints it. Possible credentials, texts of several lines and the content of files are hidden. */
function displayValue(value: unknown, path: Path): string | undefined {
  if (value === undefined) return undefined;
  if (path[0] === 'files') return FILE_CONTENT;
  const isLabelKey = path.at(-1) === 'key' && path.includes('matchExpressions');
  if (typeof value !== 'boolean' && !isLabelKey && path.some((key) => isSecretName(String(key)))) return HIDDEN_VALUE;
  if (typeof value === 'string' && (value.includes('\n') || looksSecret(value))) return HIDDEN_VALUE;
  return quote(value);
}

/** Converts Helm values in a string, and lists of named items, to maps, so that they are compared key by key. */
function toComparable(value: unknown, path: Path): unknown {
  if (typeof value === 'string' && path.at(-1) === 'values') {
    const [first] = splitDocuments(value).map(parseChunk);
    return isData(first?.value) ? first.value : value;
  }
  if (!Array.isArray(value) || value.length === 0) return value;
  const names = value.map((item) => digText(item, 'name'));
  const isOrdered = /^(partitions|steps|targets|targetCustomizations|sources)$/.test(String(path.at(-1)));
  if (isOrdered || names.includes(undefined) || unique(names).length < names.length) return value;
  return Object.fromEntries(value.map(({ name, ...rest }) => [name, Object.keys(rest).length > 0 ? rest : name]));
}

/** The keys of a map, or the indexes of a list. */
function keysOf(container: object): Path {
  return Array.isArray(container) ? [...container.keys()] : Object.keys(container);
}

function withHiddenValues(edit: FieldEdit): FieldEdit {
  return defined({ ...edit, before: edit.before && HIDDEN_VALUE, after: edit.after && HIDDEN_VALUE });
}

function* findEdits(old: unknown, now: unknown, path: Path): Generator<FieldEdit> {
  if (old === now) return;
  const before = toComparable(old ?? undefined, path);
  const after = toComparable(now ?? undefined, path);
  const containers = [before, after].filter((value): value is object => typeof value === 'object');
  const keys = unique(containers.flatMap(keysOf));
  for (const key of keys) {
    for (const edit of findEdits(dig(before, key), dig(after, key), [...path, key])) {
      const isSecret = containers.some((container) => isMarkedSecret(container, key));
      yield isSecret ? withHiddenValues(edit) : edit;
    }
  }
  // The loop has covered maps and lists that have keys. An empty map can mean something, as in `automated: {}`.
  const leafOf = (value: unknown): unknown => (typeof value === 'object' && keys.length > 0 ? undefined : value);
  const from = leafOf(before);
  const to = leafOf(after);
  if (canonical(from) !== canonical(to))
    yield defined({ path: pathText(path), before: displayValue(from, path), after: displayValue(to, path) });
}

/** The fields that differ between two values, ready to print. */
export function editsBetween(before: unknown, after: unknown): FieldEdit[] {
  return [...findEdits(before, after, [])];
}

/** If the targets have more different edits to one field than this, only the first is shown. */
const MAX_VARIANTS = 3;

/** Lists each edit once, with the targets that have it. */
export function mergeEdits(all: readonly { target: string; edit: FieldEdit }[]): FieldChange[] {
  const targetsOf = (same: typeof all): string[] => same.map(({ target }) => target).filter(Boolean);
  return [...groupBy(all, ({ edit }) => edit.path).values()].flatMap((atPath): FieldChange[] => {
    const variants = [...groupBy(atPath, ({ edit }) => `${edit.before}\0${edit.after}`).values()];
    if (variants.length > MAX_VARIANTS) return [{ ...atPath[0].edit, targets: targetsOf(atPath), varies: true }];
    return variants.map((same) => ({ ...same[0].edit, targets: targetsOf(same) }));
  });
}
