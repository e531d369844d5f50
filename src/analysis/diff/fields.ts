// Turns edits into text that is safe to print.
import { isSecretName, looksRandom, looksSecret } from '../../base/credentials';
import { defined, groupBy, type Path } from '../../base/data';
import { pathText, quote } from '../../base/text';
import type { FieldChange, FieldEdit } from '../../model/change';
import { FILE_CONTENT, HIDDEN_VALUE } from '../../model/change';
import type { ValueEdit } from '../../model/resource-change';
import { valueEdits } from './edits';

/** The names of the items of these lists say nothing about the values inside those items. */
const NEUTRAL_LISTS = /^(containers|initContainers|volumes|volumeMounts|ports)$/;
/** The ends of paths that say where a credential is, or that only happen to be called a key. */
const NO_CREDENTIAL =
  /(\bsecretName|\btopologyKey|(secretRef|KeyRef)\.(name|key|optional)|(matchExpressions|tolerations)\[\d+\]\.key)$/;

function hasSecretKey(path: Path): boolean {
  if (NO_CREDENTIAL.test(pathText(path))) return false;
  const isItemName = (depth: number): boolean => depth < path.length - 1 && NEUTRAL_LISTS.test(String(path[depth - 1]));
  return path.some((key, depth) => !isItemName(depth) && isSecretName(String(key)));
}

/** Whether a value must not be printed, whatever its key. */
export function isUnprintable(value: unknown): boolean {
  return typeof value === 'string' && (value.includes('\n') || looksSecret(value) || looksRandom(value));
}

/** A token may itself be a key, as in a map of tokens to users. */
const isToken = (key: string): boolean => looksRandom(key) || (/^[\w.-]+$/.test(key) && looksSecret(key));

function printed({ path, before, after, isReordering }: ValueEdit, isHidden: (value: unknown) => boolean): FieldEdit {
  const textOf = (value: unknown): string | undefined => {
    if (value === undefined) return undefined;
    return isHidden(value) || isUnprintable(value) ? HIDDEN_VALUE : quote(value);
  };
  const note = isReordering ? ' (order)' : '';
  const shownPath = path.map((key) => (typeof key === 'string' && isToken(key) ? HIDDEN_VALUE : key));
  return defined({ path: pathText(shownPath) + note, before: textOf(before), after: textOf(after) });
}

function isSecretValue({ isMarkedSecret }: ValueEdit, path: Path): (value: unknown) => boolean {
  return (value) => Boolean(isMarkedSecret) || (typeof value !== 'boolean' && hasSecretKey(path));
}

/** An edit to a unit or target. Possible credentials, texts of several lines and the content of files are hidden. */
export function printedEdit(edit: ValueEdit): FieldEdit {
  const { path, before, after } = edit;
  if (path[0] !== 'files') return printed(edit, isSecretValue(edit, path));
  const contentOf = (value: unknown): string | undefined => (value === undefined ? undefined : FILE_CONTENT);
  return defined({ path: pathText(path), before: contentOf(before), after: contentOf(after) });
}

/** An edit to a resource. Of a Secret, only the type and the labels are shown. */
export function printedResourceEdit(kind: string, edit: ValueEdit): FieldEdit {
  const { path } = edit;
  const isPublic = path[0] === 'type' || (path[0] === 'metadata' && path[1] === 'labels');
  if (kind.endsWith('Secret') && path[0] !== 'spec' && !isPublic) return printed(edit, () => true);
  return printed(edit, isSecretValue(edit, kind === 'ConfigMap' && path[0] === 'data' ? path.slice(1) : path));
}

/** Whether an edit only says that a file differs. */
export function isFileEdit({ path }: FieldEdit): boolean {
  return /^files[.[]/.test(path);
}

/** The fields that differ between two values, ready to print. */
export function editsBetween(before: unknown, after: unknown): FieldEdit[] {
  return valueEdits(before, after).map(printedEdit);
}

/** If the targets have more different edits to one field than this, only the first is shown. */
const MAX_VARIANTS = 3;

/** Lists each edit once, with the targets that have it. */
export function mergeEdits(all: readonly { target: string; edit: FieldEdit }[]): FieldChange[] {
  const targetsOf = (same: typeof all): string[] => [...new Set(same.map(({ target }) => target))].filter(Boolean);
  return [...groupBy(all, ({ edit }) => edit.path).values()].flatMap((atPath): FieldChange[] => {
    const variants = [...groupBy(atPath, ({ edit }) => `${edit.before}\0${edit.after}`).values()];
    if (variants.length > MAX_VARIANTS) return [{ ...atPath[0].edit, targets: targetsOf(atPath), varies: true }];
    return variants.map((same) => ({ ...same[0].edit, targets: targetsOf(same) }));
  });
}
