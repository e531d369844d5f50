// The findings of the report with their source lines, and what lint could not check or does not show.
import type { Excerpt, HiddenFindings, Passage, ShownCoverage, ShownFinding } from '../../analysis/report/facts';
import { remember, sorted, unique } from '../../base/data';
import type { Position } from '../../base/position';
import { formatCount, formatList } from '../../base/text';
import type { LintOutcome } from '../../lint/outcome';
import { findRule } from '../../lint/registry';
import type { Finding, Severity } from '../../model/finding';
import type { Repository } from '../../model/repository';
import type { Rule } from '../../model/rule';
import type { Origin } from '../../repository/origin';
import { effectText } from '../fix-text';
import { checkedLine } from '../lint-text';
import { excerptOf, showableLines } from '../source-excerpt';
import { printable } from '../terminal';
import type { Mentions } from './mentions';
import { placeOf } from './places';

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return SEVERITIES.flatMap((wanted) => findings.filter(({ severity }) => severity === wanted));
}

/** A rule's details are Markdown. A link to another page of the manual would lead nowhere from the report. */
function explanationOf({ id, summary, details = '', upstream }: Rule): Passage[] {
  const markdown = [
    `This rule finds ${summary}.`,
    details,
    `It is based on: ${upstream}.`,
    `For an example, run \`waves explain ${id}\`.`,
  ].join('\n');
  // Every second part is between two fences.
  return markdown.split(/^```\w*$/m).flatMap((part, index): Passage[] => {
    if (index % 2 === 1) return [{ text: part.trim(), isCode: true }];
    const lines = part.replace(/\[([^\]]+)\]\([^)\s]+\.md[^)]*\)/g, '$1').split('\n');
    return lines.filter(Boolean).map((text) => ({ text }));
  });
}

/** Prepares what lint and diff have found for the page. It reads each file only once. */
export class FindingPresenter {
  private readonly files = new Map<string, { readonly exists: boolean; readonly lines: readonly string[] }>();

  constructor(
    private readonly repository: Repository,
    private readonly origin: Origin,
    private readonly mentions: Mentions,
    private readonly baseCommit: string | undefined,
  ) {}

  private excerptAt(mark: Position & { readonly note?: string }): Excerpt {
    const { file, line, note } = mark;
    const { exists, lines } = remember(this.files, file, () => {
      const text = this.repository.tree.read(file);
      return { exists: text !== undefined, lines: showableLines(text) };
    });
    const place = { ...placeOf(this.origin, file, line), note };
    const excerpt = excerptOf(lines, mark);
    if (!excerpt) return { ...place, isHidden: exists && (lines.length === 0 || line <= lines.length) };
    const { text, start, length } = excerpt;
    const part = (from: number, to?: number): string => printable(text.slice(from, to));
    return { ...place, source: [part(0, start), part(start, start + length), part(start + length)] };
  }

  /** A finding about a change may point into the old side, so it gets no source line. Only a removed file is surely there. */
  private placeInChange({ file, line, note }: Position & { readonly note?: string }): Excerpt {
    const { origin, baseCommit, repository } = this;
    if (baseCommit === undefined || repository.tree.read(file) !== undefined)
      return { ...placeOf(origin, file), line, note };
    return { file, line, note, url: origin.forge?.pages?.file(baseCommit, file, line), remark: 'before this change' };
  }

  show(finding: Finding): ShownFinding {
    const { severity, message, consequence, fix, related = [], autofix } = finding;
    const rule = findRule(finding.rule, this.repository);
    return {
      ...{ rule: finding.rule, severity, message, consequence, fix },
      autofix: autofix && {
        summary: autofix.summary,
        effect: effectText(autofix),
        changesRollout: autofix.changesRollout,
      },
      isGenerated: this.repository.outputOf(finding.file) && true,
      excerpts: [finding, ...related].map((mark) => (rule?.compare ? this.placeInChange(mark) : this.excerptAt(mark))),
      mentions: this.mentions.ofFinding(finding, rule),
    };
  }

  /** The explanations of the rules of some findings. */
  explanations(findings: readonly ShownFinding[]): Record<string, Passage[]> {
    const rules = sorted(unique(findings.map(({ rule }) => rule))).flatMap((id) => findRule(id, this.repository) ?? []);
    return Object.fromEntries(rules.map((rule) => [rule.id, explanationOf(rule)]));
  }

  private hiddenIn({ listHidden }: LintOutcome): HiddenFindings[] {
    const { suppressed, baselined } = listHidden();
    const group = (findings: readonly Finding[], how: string): HiddenFindings => ({
      title: `${formatCount(findings.length, 'finding')} ${how}`,
      findings: worstFirst(findings).map(({ rule, severity, message, file, line }) => ({
        ...{ rule, severity, message },
        place: placeOf(this.origin, file, line),
      })),
    });
    const groups = [group(baselined, 'in the baseline'), group(suppressed, 'suppressed')];
    return groups.filter(({ findings }) => findings.length > 0);
  }

  private settingNotes(): string[] {
    const { rules = {}, ignore = [] } = this.repository.settings;
    const off = Object.keys(rules).filter((id) => rules[id] === 'off');
    const asCode = (names: readonly string[]): string =>
      formatList(
        names.map((name) => `\`${name}\``),
        12,
      );
    return [
      ...(off.length > 0 ? [`waves.yaml turns off ${asCode(off)}.`] : []),
      ...(ignore.length > 0 ? [`waves.yaml says not to read ${asCode(ignore)}.`] : []),
    ];
  }

  coverageOf(outcome: LintOutcome): ShownCoverage {
    const { unchecked, notSelected } = outcome.summary;
    return {
      checked: checkedLine(outcome),
      uncheckedCount: unique(unchecked.flatMap(({ subjects }) => subjects)).length,
      gaps: unchecked.map((gap) => ({ ...gap, subjects: gap.subjects.map((one) => this.mentions.ofName(one)) })),
      hidden: this.hiddenIn(outcome),
      notSelected,
      settings: this.settingNotes(),
    };
  }
}
