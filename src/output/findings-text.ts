import { groupBy, remember, unique } from '../base/data';
import { type Position, positionText } from '../base/position';
import { formatCount, formatList } from '../base/text';
import type { Finding, Severity } from '../model/finding';
import { excerptLines, showableLines } from './source-excerpt';
import { hanging, linesText, type Palette, PLAIN, printable } from './terminal';

export interface FrameOptions {
  /** The text of a file that a finding names. */
  readonly read: (file: string) => string | undefined;
  /** The name under which the reader can open that file. */
  readonly display?: (file: string) => string;
  readonly palette?: Palette;
  /** Puts each info on two lines, without the source line. */
  readonly briefInfo?: boolean;
}

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
/** Of the findings with the same rule and severity, this many are shown in full. The others get one line each. */
const MAX_IN_FULL = 3;
/** After this many, warnings and info are only counted. Every error is shown. */
const MAX_SHOWN = 10;

/** Formats single findings. It reads each file only once. */
class FindingFormatter {
  private readonly files = new Map<string, string[]>();
  private readonly palette: Palette;

  constructor(private readonly options: FrameOptions) {
    this.palette = options.palette ?? PLAIN;
  }

  fileName(file: string): string {
    return this.options.display?.(file) ?? file;
  }

  /** The position, the severity, the message and the rule, on one line. */
  headline(finding: Finding): string {
    const { palette } = this;
    const position = palette.bold(this.positionText(finding));
    const severity = palette[COLOURS[finding.severity]](finding.severity);
    const rule = palette.dim(`[${finding.rule}]`);
    return `${position}: ${severity}: ${printable(finding.message)} ${rule}`;
  }

  /** The source lines and the consequence. */
  details(finding: Finding): string[] {
    const { palette } = this;
    const related = (finding.related ?? []).flatMap((other) => [
      `  --> ${this.positionText(other)}`,
      ...excerptLines(this.linesOf(other.file), other, '-', palette.blue),
    ]);
    return [
      ...excerptLines(this.linesOf(finding.file), finding, '^', palette[COLOURS[finding.severity]]),
      ...related,
      ...hanging('  consequence: ', finding.consequence),
    ];
  }

  private positionText(position: Position): string {
    return printable(positionText({ ...position, file: this.fileName(position.file) }));
  }

  private linesOf(file: string): string[] {
    return remember(this.files, file, () => showableLines(this.options.read(file)));
  }
}

/** Counts findings of one rule that are not shown. */
function notShownLines(findings: readonly Finding[], formatter: FindingFormatter): string[] {
  const files = unique(findings.map(({ file }) => printable(formatter.fileName(file))));
  const counts = `another ${tally(findings)} of ${findings[0].rule}`;
  return hanging('Not shown: ', `${counts}, in ${formatList(files, 3)}. Use --format json to list them all.`);
}

export function findingsText(findings: readonly Finding[], options: FrameOptions): string {
  const formatter = new FindingFormatter(options);
  const groups = [...groupBy(findings, ({ rule, severity }) => `${rule} ${severity}`).values()];
  const indexInGroup = new Map<Finding, number>();
  for (const group of groups) for (const [index, finding] of group.entries()) indexInGroup.set(finding, index);
  const isAmongFirst = (finding: Finding, count: number): boolean => (indexInGroup.get(finding) ?? 0) < count;
  const isShown = (finding: Finding): boolean => finding.severity === 'error' || isAmongFirst(finding, MAX_SHOWN);

  const printedFixes = new Set<string>();
  const blocks = findings.filter(isShown).map((finding) => {
    const isRepeat = !isAmongFirst(finding, MAX_IN_FULL);
    const isBrief = isRepeat || (options.briefInfo && finding.severity === 'info');
    const lines = [formatter.headline(finding)];
    if (!isBrief) lines.push(...formatter.details(finding));
    if (!isRepeat || !printedFixes.has(finding.fix)) lines.push(...hanging('  fix: ', finding.fix));
    if (finding.whyNotFixed) lines.push(...hanging('  not fixed: ', finding.whyNotFixed));
    printedFixes.add(finding.fix);
    return lines;
  });
  const notShown = groups
    .map((group) => group.filter((finding) => !isShown(finding)))
    .filter((group) => group.length > 0)
    .map((group) => notShownLines(group, formatter));

  const texts = [...blocks, ...notShown].map((lines, index) => {
    // There is no empty line between two findings that take one line each.
    const joinsNext = lines.length === 1 && blocks[index + 1]?.length === 1;
    return linesText(joinsNext ? lines : [...lines, '']);
  });
  return texts.join('');
}

/** "2 errors, 1 warning", or "no findings". */
export function tally(findings: readonly Finding[]): string {
  const countOf = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const errors = countOf('error');
  const warnings = countOf('warning');
  const info = countOf('info');
  const parts: string[] = [];
  if (errors > 0) parts.push(formatCount(errors, 'error'));
  if (warnings > 0) parts.push(formatCount(warnings, 'warning'));
  if (info > 0) parts.push(`${info} info`);
  return parts.join(', ') || 'no findings';
}
