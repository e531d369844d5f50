import { siteAt } from '../base/position';
import { quote } from '../base/text';
import type { Finding, Problem } from '../model/finding';
import type { Repository } from '../model/repository';
import type { IndexedRepository } from '../repository/repository';
import { findRule, suggestRule } from './registry';

interface Suppression {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The line that it applies to: its own, or the next that is no comment. */
  readonly target: number;
  readonly rule: string;
  readonly reason: string;
}

function suppressionsIn(file: string, text: string): Suppression[] {
  const lines = text.split(/\r?\n/);
  const isComment = (line: string): boolean => /^\s*(#|$)/.test(line);
  return lines.flatMap((line, index) => {
    const match = /(?<!\S)#\s*waves-ignore\b:?\s*([^\s:]*)\s*:?(.*)/.exec(line);
    if (!match) return [];
    let target = index;
    while (target < lines.length && isComment(lines[target])) target++;
    return [
      { file, line: index + 1, column: match.index + 1, target: target + 1, rule: match[1], reason: match[2].trim() },
    ];
  });
}

function problemOf({ file, line, column, rule, reason }: Suppression, repository: Repository): Problem {
  const base = {
    rule: 'waves/suppression',
    about: rule,
    site: siteAt({ file, line, column }),
  };
  if (!findRule(rule, repository))
    return {
      ...base,
      message: `waves-ignore names ${quote(rule)}, which is no rule`,
      fix: `${suggestRule(rule)}\`waves explain\` lists the rules`,
    };
  if (!reason)
    return {
      ...base,
      message: `waves-ignore ${rule} gives no reason`,
      fix: `write \`# waves-ignore ${rule}: why it does not apply\``,
    };
  return {
    ...base,
    severity: 'info',
    message: `waves-ignore ${rule} hides nothing`,
    fix: 'remove it, or move it to the line that the finding names',
  };
}

/** Applies the `# waves-ignore RULE: reason` comments, and reports those that do nothing. */
export function applySuppressions(
  repository: IndexedRepository,
  findings: readonly Finding[],
): { kept: Finding[]; problems: Problem[] } {
  const all = repository
    .filesWithSuppressions()
    .flatMap((file) =>
      suppressionsIn(repository.writtenIn(file), repository.tree.read(repository.writtenIn(file)) ?? ''),
    );
  const byPlace = new Map(
    all.filter(({ reason }) => reason).map((item) => [`${item.file}:${item.target}:${item.rule}`, item]),
  );
  const used = new Set<Suppression | undefined>();
  const kept = findings.filter(({ file, line, rule }) => {
    const suppression = byPlace.get(`${file}:${line}:${rule}`);
    used.add(suppression);
    return !suppression;
  });
  // Only `diff` can tell whether a suppression of one of its rules is used.
  const idle = all.filter(
    (item) =>
      !used.has(item) && repository.isSelected(item.file) && !(item.reason && findRule(item.rule, repository)?.compare),
  );
  return { kept, problems: idle.map((item) => problemOf(item, repository)) };
}
