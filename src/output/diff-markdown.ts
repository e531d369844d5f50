import type { ChangeSummary, Review } from '../analysis/diff/review';
import { moveToFront } from '../base/data';
import { formatCount } from '../base/text';
import type { Finding } from '../model/finding';
import { drawChanges } from './diff-graph';
import { changeLines, summaryLines, titleOf, verdictText } from './diff-lines';
import { tally } from './findings-text';
import { printable } from './terminal';

/** GitHub allows 65,536 characters in a comment. Some are left for the program that posts it. */
const MAX_BYTES = { summary: 8_000, findings: 16_000, graph: 10_000, total: 64_000 };
/** Room for the line that says how many items were left out. */
const RESERVED_BYTES = 200;
const MAX_LINE_LENGTH = 600;
const MAX_LINES_PER_CHANGE = 60;

const HTML_CHARACTERS = /[&<>]/g;
/** What GitHub could read as HTML, as Markdown, as a mention or as the start of a link. */
const MARKDOWN_CHARACTERS = /[&<>`*_[\]\\~|$@#!]|:(?=\/\/)|(?<=www)\./g;

/** Shortens a long line, and writes the `special` characters as HTML entities. */
function escapeLine(text: string, special: RegExp): string {
  const shortened = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
  return printable(shortened).replace(special, (character) => `&#${character.charCodeAt(0)};`);
}

/** Shows the user's text as it is. GitHub makes no mentions, links or emoji inside a code element. */
function code(text: string): string {
  return `<code>${escapeLine(text, MARKDOWN_CHARACTERS)}</code>`;
}

/** Joins as many whole items as fit, and says how many were left out. */
function joinWithin(maxBytes: number, items: readonly string[], noun: string): string {
  let usedBytes = RESERVED_BYTES;
  const kept = items.filter((item) => {
    usedBytes += Buffer.byteLength(item);
    return usedBytes <= maxBytes;
  });
  const text = kept.join('');
  if (kept.length === items.length) return text;
  const rest = formatCount(items.length - kept.length, `more ${noun}`);
  return `${text}\n… and ${rest}; run \`waves diff\` to see them all.\n`;
}

function summarySection(review: Review): string {
  const items = [
    ...summaryLines(review).map((line) => `- ${code(line)}\n`),
    ...review.unknown.map((line) => `- **Not known:** ${code(line)}\n`),
  ];
  return joinWithin(MAX_BYTES.summary, items, 'line');
}

function findingItem({ severity, rule, file, line, message, fix }: Finding): string {
  const position = code(`${file}:${line}`);
  return `- **${severity}** \`${rule}\` at ${position}<br>${code(message)}<br>Fix: ${code(fix)}\n`;
}

function findingsSection(findings: readonly Finding[]): string {
  if (findings.length === 0) return '';
  const items = joinWithin(MAX_BYTES.findings, findings.map(findingItem), 'finding');
  return `**New findings: ${tally(findings)}**\n\n${items}`;
}

function changeSection(change: ChangeSummary): string {
  const lines = changeLines(change);
  const shown = lines.slice(0, MAX_LINES_PER_CHANGE);
  if (lines.length > shown.length) shown.push(`… and ${lines.length - shown.length} more lines`);
  const title = `${code(titleOf(change))} in ${code(change.file)}`;
  const body = shown.map((line) => escapeLine(line, HTML_CHARACTERS)).join('\n');
  return `<details><summary>${title}</summary>\n\n<pre>\n${body}\n</pre>\n</details>\n`;
}

/** It is empty if there is nothing to draw, or if the graph is too large. */
function graphSection(changes: readonly ChangeSummary[]): string {
  if (changes.length === 0) return '';
  const { mermaid, isFull } = drawChanges(changes);
  const title = isFull ? 'Graph of the first changes' : 'Graph';
  const section = `<details><summary>${title}</summary>\n\n\`\`\`mermaid\n${mermaid}\`\`\`\n\n</details>\n`;
  return Buffer.byteLength(section) <= MAX_BYTES.graph ? section : '';
}

function joinSections(...sections: string[]): string {
  return sections.filter(Boolean).join('\n');
}

/** A review that fits in one comment on a pull request. */
export function diffMarkdown(review: Review): string {
  // Deletions come first, so that they are the last to be left out.
  const changes = moveToFront(review.changes, ({ deleted }) => deleted.length > 0);
  const top = joinSections(`### ${verdictText(review)}\n`, summarySection(review), findingsSection(review.findings));
  const graph = graphSection(changes);
  const bytesLeft = MAX_BYTES.total - Buffer.byteLength(top + graph);
  return joinSections(top, joinWithin(bytesLeft, changes.map(changeSection), 'object'), graph);
}
