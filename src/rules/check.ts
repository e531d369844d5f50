import type { Finding, Problem } from '../core/finding';
import { Document } from '../core/manifest';
import type { Repository } from '../repository/repository';
import { toFindings } from './findings';
import { RULES } from './index';

/** Runs every rule. `lowering` holds the problems that came up before there were manifests. */
export function check(repository: Repository, lowering: readonly Problem[] = []): Finding[] {
  const found = RULES.flatMap(({ id, check }) =>
    Array.from(check?.(repository) ?? [], (report): Problem => ({ ...report, rule: id })),
  );
  const reported = found.filter(
    ({ rule, site: { source } }) =>
      repository.isSelected(source.file) &&
      !(source instanceof Document && repository.intentOf(source)?.suppressions?.[rule]),
  );
  return toFindings([...lowering, ...reported], repository.settings);
}
