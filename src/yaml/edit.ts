// The edits that `lint --fix` can make to a document, and what each does to the document's value.
import { type Data, dig, isData, keyIgnoringCase, mapValues, type Path, put, startsWith } from '../base/data';

export type ScalarValue = string | number | boolean;

/** Moves some entries of the map at `path` to the map at `to`. The last key of `to` is created if it is missing. */
export interface Move {
  readonly type: 'move';
  readonly path: Path;
  readonly keys: readonly string[];
  readonly to: Path;
  /** Numbers and booleans among their values are put in quotes. */
  readonly asText?: boolean;
}

/** Adds a copy of the list item at `path` after that item. The copy has other values for `fields`. */
export interface Copy {
  readonly type: 'copy';
  readonly path: Path;
  readonly fields: Readonly<Record<string, ScalarValue>>;
}

/** Every path is that of the document before any edit. */
export type YamlEdit =
  | { readonly type: 'set'; readonly path: Path; readonly value: ScalarValue }
  /** Turns a number or a boolean into the text that the user typed, so `1.10` keeps its last digit. */
  | { readonly type: 'quote'; readonly path: Path }
  /** Turns a scalar into a list with that one item. */
  | { readonly type: 'enlist'; readonly path: Path }
  | { readonly type: 'rename'; readonly path: Path; readonly to: string }
  | { readonly type: 'remove'; readonly path: Path }
  | Move
  | Copy;

/** `path` with its keys as they are written in `value`, which matters where a controller ignores their case. */
function writtenPath(value: unknown, path: Path): Path {
  const written: (string | number)[] = [];
  let node = value;
  for (const step of path) {
    const key = typeof step === 'string' && dig(node, step) === undefined ? keyIgnoringCase(node, step) : undefined;
    written.push(key ?? step);
    node = dig(node, key ?? step);
  }
  return written;
}

/** What `value` has at `path`, also if a key is written in another case. */
export function writtenValue(value: unknown, path: Path): unknown {
  return dig(value, ...writtenPath(value, path));
}

/** The edit with the keys as they are written in `value`, for a document that has `value` at `base`. */
export function placedIn(value: unknown, base: Path, edit: YamlEdit): YamlEdit {
  const place = (path: Path): Path => [...base, ...writtenPath(value, path)];
  const path = place(edit.path);
  return edit.type === 'move' ? { ...edit, path, to: place(edit.to) } : { ...edit, path };
}

/** Whether a move leaves nothing in the map that the entries come from. That map is then removed too. */
export function emptiesItsMap({ path, keys, to }: Move, entryCount: number): boolean {
  return keys.length === entryCount && !startsWith(to, path);
}

/** A copy in which no two places share an object, as an alias makes them do. */
function unshared(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unshared);
  return isData(value) ? mapValues(value, unshared) : value;
}

/** Gives the text that the user typed for the scalar at a path. */
type TypedText = (path: Path) => string;

function remove(root: unknown, path: Path): void {
  const parent = dig(root, ...path.slice(0, -1));
  if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
  else if (isData(parent)) delete parent[String(path.at(-1))];
}

function set(root: unknown, path: Path, value: unknown): void {
  const parent = dig(root, ...path.slice(0, -1));
  if (Array.isArray(parent)) parent[Number(path.at(-1))] = value;
  else if (isData(parent)) put(parent, String(path.at(-1)), value);
}

/** Stands for two values under one key. No text parses to it. */
const COLLISION = { '\0': 'two values' };

function add(root: unknown, path: Path, value: unknown): void {
  set(root, path, dig(root, ...path) === undefined ? value : COLLISION);
}

function move(root: unknown, edit: Move, typedText: TypedText): void {
  const { path, keys, to, asText } = edit;
  const isEmptied = emptiesItsMap(edit, Object.keys(dig(root, ...path) ?? {}).length);
  if (!dig(root, ...to)) set(root, to, {});
  for (const key of keys) {
    const value = dig(root, ...path, key);
    add(root, [...to, key], asText && typeof value !== 'string' ? typedText([...path, key]) : value);
    remove(root, [...path, key]);
  }
  if (isEmptied) remove(root, path);
}

function copy(root: unknown, { path, fields }: Copy): void {
  const item = unshared(dig(root, ...path)) as Data;
  for (const [key, value] of Object.entries(fields)) put(item, keyIgnoringCase(item, key) ?? key, value);
  const list = dig(root, ...path.slice(0, -1));
  if (Array.isArray(list)) list.splice(Number(path.at(-1)) + 1, 0, item);
}

function apply(root: unknown, edit: YamlEdit, typedText: TypedText): void {
  const { path } = edit;
  const value = dig(root, ...path);
  if (edit.type === 'set') set(root, path, edit.value);
  else if (edit.type === 'quote') set(root, path, typedText(path));
  else if (edit.type === 'enlist') set(root, path, [value]);
  else if (edit.type === 'move') move(root, edit, typedText);
  else if (edit.type === 'copy') copy(root, edit);
  else remove(root, path);
  if (edit.type === 'rename') add(root, [...path.slice(0, -1), edit.to], value);
}

/** What a document must parse to after some edits, if they have changed nothing else. */
export function editedValue(value: unknown, edits: readonly YamlEdit[], typedText: TypedText): unknown {
  const indexOf = ({ path }: YamlEdit): number => (typeof path.at(-1) === 'number' ? Number(path.at(-1)) : 0);
  const root = unshared(value);
  // Inner edits come first, and then later items of a list, so that no edit changes the path of another.
  for (const edit of edits.toSorted((a, b) => b.path.length - a.path.length || indexOf(b) - indexOf(a)))
    apply(root, edit, typedText);
  return root;
}
