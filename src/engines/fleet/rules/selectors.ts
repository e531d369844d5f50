import { dig, digText, type Path, startsWith } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { nearest, quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import { OPERATORS, selectorFaults } from '../../../kube/selector';
import type { LabelSelector } from '../../../kube/types';
import { type Proposal, renaming, replacement, rolloutEffect } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import { onlyMatch } from '../../../model/misspelling';
import { consequencesOf } from '../../../model/schema-fixes';
import { writtenValue } from '../../../yaml/edit';

export function isChildPath(path: Path, parent: Path): boolean {
  return path.length === parent.length + 1 && startsWith(path, parent);
}

export const SELECTOR_FIELDS = ['matchLabels', 'matchExpressions'];

/** Renames the one key that is misspelt, or puts bare labels under `matchLabels`. */
function mendKeys(
  { document: { raw }, kind }: Manifest<unknown>,
  path: Path,
  selector: LabelSelector | undefined,
  keys: readonly string[],
): Proposal | undefined {
  const valueAt = (...inner: Path): unknown => writtenValue(raw, [...path, ...inner]);
  const consequences = {
    ...consequencesOf(kind.options.fieldRoles, [{ path, value: valueAt() }], false),
    ...rolloutEffect(`this ${path.at(-1)} now selects by those labels`),
  };
  const meant = keys.map((key) => onlyMatch(key, SELECTOR_FIELDS));
  const [field] = meant;
  if (keys.length === 1 && field && !dig(selector, field))
    return { ...renaming([...path, keys[0]], field), ...consequences };
  const areLabels = keys.every((key) => typeof valueAt(key) === 'string');
  if (!areLabels || meant.some(Boolean) || selector?.matchLabels || selector?.matchExpressions) return undefined;
  return {
    summary: 'put the labels under `matchLabels`',
    edits: [{ type: 'move', path, keys, to: [...path, 'matchLabels'] }],
    ...consequences,
  };
}

function mendOperator({ kind }: Manifest<unknown>, path: Path, operator = ''): Proposal | undefined {
  const meant = OPERATORS.find((known) => known !== operator && known.toLowerCase() === operator.toLowerCase());
  return replacement(path, meant, {
    ...consequencesOf(kind.options.fieldRoles, [{ path, value: meant }], true),
    ...rolloutEffect('Fleet now accepts the selector, and uses it'),
  });
}

/** Reports a key that Fleet drops from the selector at `path`, or a requirement in it that Fleet rejects. */
export function* checkSelector(
  manifest: Manifest<unknown>,
  path: Path,
  selector: LabelSelector | undefined,
): Iterable<Report> {
  const { document, faults } = manifest;
  const field = path.at(-1);
  const unknownFields = faults.filter((fault) => fault.kind === 'unknown' && isChildPath(fault.path, path));
  const keys = unknownFields.map((fault) => String(fault.path.at(-1)));
  const [unknownField] = unknownFields;
  if (unknownField) {
    const [key] = keys;
    const intendedKey = nearest(key, SELECTOR_FIELDS);
    const matchesAll = !selector?.matchLabels && !selector?.matchExpressions;
    yield {
      site: keyOf(at(document, ...unknownField.path)),
      message: `Fleet drops ${quote(key)} from this ${field}${matchesAll ? ', which then matches everything' : ''}`,
      consequence: 'A selector has only matchLabels and matchExpressions, so this one selects more than you intended.',
      fix: intendedKey ? `rename it to ${intendedKey}` : 'put the labels under `matchLabels`',
      autofix: mendKeys(manifest, path, selector, keys),
      claims: [path],
    };
  }
  // A selector that does not fit the schema is already reported.
  if (faults.some((fault) => startsWith(fault.path, path))) return;
  const [fault] = selectorFaults(selector);
  if (!fault) return;
  yield {
    site: at(document, ...path, ...fault.path),
    message: `Fleet rejects this ${field}: ${fault.message}`,
    autofix: mendOperator(manifest, [...path, ...fault.path, 'operator'], digText(selector, ...fault.path, 'operator')),
  };
}
