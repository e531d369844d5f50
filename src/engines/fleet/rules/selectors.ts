import { type Path, startsWith } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { nearest, quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import { selectorFaults } from '../../../kube/selector';
import type { LabelSelector } from '../../../kube/types';
import type { Report } from '../../../model/finding';

export function isChildPath(path: Path, parent: Path): boolean {
  return path.length === parent.length + 1 && startsWith(path, parent);
}

/** Reports a key that Fleet drops from the selector at `path`, or a requirement in it that Fleet rejects. */
export function* checkSelector(
  { document, faults }: Manifest<unknown>,
  path: Path,
  selector: LabelSelector | undefined,
): Iterable<Report> {
  const field = path.at(-1);
  const unknownField = faults.find((fault) => fault.kind === 'unknown' && isChildPath(fault.path, path));
  if (unknownField) {
    const key = String(unknownField.path.at(-1));
    const intendedKey = nearest(key, ['matchLabels', 'matchExpressions']);
    const matchesAll = !selector?.matchLabels && !selector?.matchExpressions;
    yield {
      site: keyOf(at(document, ...unknownField.path)),
      message: `Fleet drops ${quote(key)} from this ${field}${matchesAll ? ', which then matches everything' : ''}`,
      consequence: 'A selector has only matchLabels and matchExpressions, so this one selects more than you intended.',
      fix: intendedKey ? `rename it to ${intendedKey}` : 'put the labels under `matchLabels`',
      claims: [path],
    };
  }
  // A selector that does not fit the schema is already reported.
  if (faults.some((fault) => startsWith(fault.path, path))) return;
  const [fault] = selectorFaults(selector);
  if (!fault) return;
  yield { site: at(document, ...path, ...fault.path), message: `Fleet rejects this ${field}: ${fault.message}` };
}
