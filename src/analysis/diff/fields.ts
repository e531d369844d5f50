import { isMarkedSecret, isSecretName, looksSecret } from '../../base/credentials';
import { canonical, defined, dig, digText, groupBy, isData, type Path, unique } from '../../base/data';
import { pathText, quote } from '../../base/text';
import type { FieldChange, FieldEdit } from '../../model/change';
import { FILE_CONTENT, HIDDEN_VALUE } from '../../model/change';
import { parseChunk, splitDocuments } from '../../yaml/read';

function shown(value: unknown, path: Path): string | undefined {
  if (value === undefined) return undefined;
  if (path[0] === 'files') return FILE_CONTENT;
  const isLabelKey = path.at(-1) === 'key' && path.includes('matchExpressions');
  if (typeof value !== 'boolean' && !isLabelKey && path.some((key) => isSecretName(String(key)))) return HIDDEN_VALUE;
  if (typeof value === 'string' && (value.includes('\n') || looksSecret(value))) return HIDDEN_VALUE;
  return quote(value);
}

/** Helm values in a string, and lists of named items, compare as the maps that they stand for. */
function opened(value: unknown, path: Path): unknown {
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

function* edits(old: unknown, now: unknown, path: Path): Generator<FieldEdit> {
  if (old === now) return;
  const [before, after] = [opened(old ?? undefined, path), opened(now ?? undefined, path)];
  const nested = [before, after].filter((value): value is object => typeof value === 'object');
  const keys = unique(nested.flatMap((value): Path => (Array.isArray(value) ? [...value.keys()] : Object.keys(value))));
  for (const key of keys) {
    for (const edit of edits(dig(before, key), dig(after, key), [...path, key])) {
      const isSecret = nested.some((container) => isMarkedSecret(container, key));
      yield isSecret
        ? defined({ ...edit, before: edit.before && HIDDEN_VALUE, after: edit.after && HIDDEN_VALUE })
        : edit;
    }
  }
  // An empty map can mean something, as in `automated: {}`.
  const [from, to] = [before, after].map((value) => (typeof value === 'object' && keys.length > 0 ? undefined : value));
  if (canonical(from) !== canonical(to))
    yield defined({ path: pathText(path), before: shown(from, path), after: shown(to, path) });
}

export function editsBetween(before: unknown, after: unknown): FieldEdit[] {
  return [...edits(before, after, [])];
}

const MOST_VARIANTS = 3;

/** Each edit once, however many deployments have it. */
export function gathered(all: readonly { target: string; edit: FieldEdit }[]): FieldChange[] {
  const names = (same: typeof all): string[] => same.map(({ target }) => target).filter(Boolean);
  return [...groupBy(all, ({ edit }) => edit.path).values()].flatMap((atPath): FieldChange[] => {
    const variants = [...groupBy(atPath, ({ edit }) => `${edit.before}\0${edit.after}`).values()];
    return variants.length > MOST_VARIANTS
      ? [{ ...atPath[0].edit, targets: names(atPath), varies: true }]
      : variants.map((same) => ({ ...same[0].edit, targets: names(same) }));
  });
}
