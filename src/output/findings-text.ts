import { fileHoldsCredentials } from '../base/credentials';
import { groupBy, remember, unique } from '../base/data';
import { type Position, positionText } from '../base/position';
import { formatCount, formatList } from '../base/text';
import type { Finding, Severity } from '../model/finding';
import { hanging, linesText, type Palette, PLAIN, printable } from './terminal';

export interface FrameOptions {
  /** The text of a file that a finding names. */
  readonly read: (file: string) => string | undefined;
  /** The name under which the reader can open that file. */
  readonly display?: (file: string) => string;
  readonly palette?: Palette;
  /** Puts each info on two lines, without a frame. */
  readonly briefInfo?: boolean;
}

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;
const WIDEST = 140;
/** Of one rule's findings, how many are shown in full, and how many in all. Errors are all shown. */
const MOST_IN_FULL = 3;
const MOST_SHOWN = 10;

function frame(
  lines: readonly string[],
  mark: Position & { note?: string },
  underline: string,
  paint: (text: string) => string,
): string[] {
  const whole = lines[mark.line - 1]?.replaceAll('\t', ' ');
  if (whole === undefined) return mark.note ? [`    ${printable(mark.note)}`] : [];
  const skipped = mark.column > WIDEST - 40 && whole.length > WIDEST ? mark.column - 20 : 0;
  const text = whole.slice(skipped, skipped + WIDEST);
  const start = Math.min(mark.column - 1 - skipped, text.length);
  const length = Math.max(1, Math.min(mark.length ?? text.length, text.trimEnd().length - start));
  const gutter = String(mark.line).padStart(4);
  const pointer = `${underline.repeat(length)} ${printable(mark.note ?? '')}`.trimEnd();
  return [
    `${gutter} | ${printable(text)}`,
    `${' '.repeat(gutter.length)} | ${' '.repeat(printable(text.slice(0, start)).length)}${paint(pointer)}`,
  ];
}

export function findingsText(findings: readonly Finding[], options: FrameOptions): string {
  const { read, display = (file) => file, palette = PLAIN } = options;
  const files = new Map<string, string[]>();
  const linesOf = (file: string): string[] =>
    remember(files, file, () => {
      const text = read(file);
      return text === undefined || fileHoldsCredentials(text) ? [] : text.split(/\r?\n/);
    });
  const place = (position: Position): string => printable(positionText({ ...position, file: display(position.file) }));
  const headOf = (finding: Finding): string =>
    `${palette.bold(place(finding))}: ${palette[COLOURS[finding.severity]](finding.severity)}: ${printable(finding.message)} ${palette.dim(`[${finding.rule}]`)}`;
  const inFull = (finding: Finding): string[] => [
    headOf(finding),
    ...frame(linesOf(finding.file), finding, '^', palette[COLOURS[finding.severity]]),
    ...(finding.related ?? []).flatMap((other) => [
      `  --> ${place(other)}`,
      ...frame(linesOf(other.file), other, '-', palette.blue),
    ]),
    ...hanging('  consequence: ', finding.consequence),
  ];

  const repeats = [...groupBy(findings, ({ rule, severity }) => `${rule} ${severity}`).values()];
  const turns = new Map(repeats.flatMap((same) => same.map((finding, turn) => [finding, turn] as const)));
  const isShown = (finding: Finding): boolean => finding.severity === 'error' || (turns.get(finding) ?? 0) < MOST_SHOWN;
  const givenFixes = new Set<string>();
  const blocks = findings.filter(isShown).map((finding) => {
    const isRepeat = (turns.get(finding) ?? 0) >= MOST_IN_FULL;
    const isBrief = isRepeat || (options.briefInfo && finding.severity === 'info');
    const fix = isRepeat && givenFixes.has(finding.fix) ? [] : hanging('  fix: ', finding.fix);
    givenFixes.add(finding.fix);
    return [...(isBrief ? [headOf(finding)] : inFull(finding)), ...fix];
  });
  const notShown = repeats.flatMap((same) => {
    const rest = same.filter((finding) => !isShown(finding));
    const files = formatList(unique(rest.map(({ file }) => printable(display(file)))), 3);
    return rest.length > 0
      ? [
          hanging(
            'Not shown: ',
            `another ${tally(rest)} of ${same[0].rule}, in ${files}. --format json lists them all.`,
          ),
        ]
      : [];
  });
  // Findings of one line stand together.
  return [...blocks, ...notShown]
    .map((lines, index) => linesText(lines.length === 1 && blocks[index + 1]?.length === 1 ? lines : [...lines, '']))
    .join('');
}

/** "2 errors, 1 warning", or "no findings". */
export function tally(findings: readonly Finding[]): string {
  const amount = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const parts = (['error', 'warning', 'info'] as const)
    .filter(amount)
    .map((severity) => formatCount(amount(severity), severity, severity === 'info' ? 'info' : undefined));
  return parts.join(', ') || 'no findings';
}
