import { groupBy } from '../base/data';
import { siteAt } from '../base/position';
import { escapeRegExp, quote } from '../base/text';
import type { Finding, Problem, Topic } from '../model/finding';
import type { Repository } from '../model/repository';
import type { IndexedRepository } from '../repository/repository';
import { findRule, suggestRule } from './registry';

interface Suppression {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The line that it applies to: its own line, or the next line that is not blank or a comment. */
  readonly targetLine: number;
  readonly rule: string;
  readonly reason: string;
}

const SUPPRESSION = /(?<!\S)#\s*waves-ignore\b:?\s*([^\s:]*)\s*:?(.*)/;
const BLANK_OR_COMMENT = /^\s*(#|$)/;

function parseSuppressions(file: string, text: string): Suppression[] {
  const lines = text.split(/\r?\n/);
  return lines.flatMap((line, index) => {
    const match = SUPPRESSION.exec(line);
    if (!match) return [];
    const [, rule, reason] = match;
    let target = index;
    while (target < lines.length && BLANK_OR_COMMENT.test(lines[target])) target++;
    return [{ file, line: index + 1, column: match.index + 1, targetLine: target + 1, rule, reason: reason.trim() }];
  });
}

/**
 * A reason that starts with a list of topics covers only those. Any other covers a topic only while it is the only one
 * there, and the reason speaks of no other.
 */
export function coversTopic(reason: string, topic: Topic | undefined): boolean {
  if (!topic) return true;
  const anyOf = (names: readonly string[]): string => {
    // One name may be the first word of another.
    const longestFirst = names.toSorted((a, b) => b.length - a.length);
    return `(?<![\\w-])(${longestFirst.map(escapeRegExp).join('|')})(?![\\w-])`;
  };
  const listItem = new RegExp(`["'\`]?${anyOf(topic.allNames)}(?:/(\\w+))?["'\`]?(?:\\s*,\\s*|\\s+and\\s+)?`, 'gy');
  const listed = [...reason.matchAll(listItem)];
  if (listed.length > 0)
    return listed.some(([, name, part = topic.part]) => name === topic.name && part === topic.part);
  const others = topic.allNames.filter((name) => name !== topic.name);
  return topic.isAlone && (others.length === 0 || !new RegExp(anyOf(others)).test(reason));
}

/** Says why a suppression has no effect. `missed` is the topic of a finding on its line that it does not cover. */
function unusedSuppressionProblem(
  { file, line, column, rule, reason }: Suppression,
  repository: Repository,
  missed: Topic | undefined,
): Problem {
  const base = {
    rule: 'waves/suppression',
    about: rule,
    site: siteAt({ file, line, column }),
  };
  if (!findRule(rule, repository))
    return {
      ...base,
      message: `waves-ignore names ${quote(rule)}, which is not a rule`,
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
    fix: missed
      ? `start its reason with ${quote(missed.name)}, if it is meant to hide that finding`
      : 'remove it, or move it to the line that the finding names',
  };
}

/** Applies the `# waves-ignore RULE: reason` comments, and reports those that do nothing. */
export function applySuppressions(
  repository: IndexedRepository,
  findings: readonly Finding[],
): { kept: Finding[]; hidden: Finding[]; problems: Problem[] } {
  const all = repository.filesWithSuppressions().flatMap((file) => {
    const original = repository.writtenIn(file);
    return parseSuppressions(original, repository.tree.read(original) ?? '');
  });
  const withReason = all.filter(({ reason }) => reason);
  const byPlace = groupBy(withReason, ({ file, targetLine, rule }) => `${file}:${targetLine}:${rule}`);
  const missedTopics = new Map<Suppression, Topic | undefined>();
  const used = new Set<Suppression>();
  const kept: Finding[] = [];
  const hidden: Finding[] = [];
  for (const { topic, ...finding } of findings) {
    const here = byPlace.get(`${finding.file}:${finding.line}:${finding.rule}`) ?? [];
    const suppression = here.findLast(({ reason }) => coversTopic(reason, topic));
    if (suppression) {
      used.add(suppression);
      hidden.push(finding);
    } else {
      kept.push(finding);
      for (const item of here) missedTopics.set(item, topic);
    }
  }
  // Only `diff` can tell whether a suppression of one of its rules is used.
  const isForDiff = ({ rule, reason }: Suppression): boolean => Boolean(reason && findRule(rule, repository)?.compare);
  const unused = all.filter((item) => !used.has(item) && repository.isSelected(item.file) && !isForDiff(item));
  return {
    kept,
    hidden,
    problems: unused.map((item) => unusedSuppressionProblem(item, repository, missedTopics.get(item))),
  };
}
