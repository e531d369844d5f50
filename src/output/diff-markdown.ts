import type { ChangeSummary, Review } from '../analysis/diff/review';
import { moveToFront } from '../base/data';
import { formatCount } from '../base/text';
import type { Finding } from '../model/finding';
import { drawChanges } from './diff-graph';
import { headlineSections, type Item, type Section } from './diff-headline';
import { type Block, summaryLines, unitBlocks } from './diff-lines';
import { resourceBlocks } from './diff-resources';
import { verdictText } from './diff-verdict';
import { tally } from './findings-text';
import { code, escapeLine, HTML_CHARACTERS } from './markdown';

/** GitHub allows 65,536 characters in a comment. Some are left for the program that posts it. */
const MAX_BYTES = {
  totals: 2_000,
  firstSection: 10_000,
  section: 4_000,
  findings: 12_000,
  graph: 10_000,
  total: 64_000,
};
/** How much of the remaining room the resources may take. The units get the rest. */
const RESOURCE_SHARE = 0.7;
/** Room for the line that says how many items were left out. */
const RESERVED_BYTES = 200;
const MAX_LINES_PER_CHANGE = 60;
const MAX_DETAILS = 5;

/** Joins as many whole items as fit, and says how many were left out. */
function joinWithin(maxBytes: number, items: readonly string[], noun: string): string {
  let usedBytes = RESERVED_BYTES;
  // One large item must not keep out the smaller ones after it.
  const kept = items.filter((item) => {
    const fits = usedBytes + Buffer.byteLength(item) <= maxBytes;
    if (fits) usedBytes += Buffer.byteLength(item);
    return fits;
  });
  const text = kept.join('');
  if (kept.length === items.length) return text;
  const rest = formatCount(items.length - kept.length, `more ${noun}`);
  return `${text}\n… and ${rest}; run \`waves diff\` to see them all.\n`;
}

function totalsSection(review: Review): string {
  const items = summaryLines(review).map((line) => `- ${code(line)}\n`);
  return joinWithin(MAX_BYTES.totals, items, 'line');
}

function listItem({ text, details = [] }: Item): string {
  const lines = details.slice(0, MAX_DETAILS).map((detail) => `  - ${code(detail)}\n`);
  const rest = details.length > lines.length ? `  - … and ${details.length - lines.length} more\n` : '';
  return `- ${code(text)}\n${lines.join('')}${rest}`;
}

/** The first section is the most important one, so it gets more room. */
function headlineSection({ title, items }: Section, index: number): string {
  const maxBytes = index === 0 ? MAX_BYTES.firstSection : MAX_BYTES.section;
  return `**${title}**\n\n${joinWithin(maxBytes, items.map(listItem), 'line')}`;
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

function foldedBlock({ title, place, lines }: Block): string {
  const shown = lines.slice(0, MAX_LINES_PER_CHANGE);
  if (lines.length > shown.length) shown.push(`… and ${lines.length - shown.length} more lines`);
  const body = shown.map((line) => escapeLine(line, HTML_CHARACTERS)).join('\n');
  return `<details><summary>${code(title)} in ${code(place)}</summary>\n\n<pre>\n${body}\n</pre>\n</details>\n`;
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
  const [verdict, names] = verdictText(review).split(/: (.*)/s);
  const top = joinSections(
    `### ${verdict}${names ? `: ${code(names)}` : ''}\n`,
    totalsSection(review),
    ...headlineSections(review).map(headlineSection),
    findingsSection(review.findings),
  );
  const graph = graphSection(changes);
  const bytesLeft = MAX_BYTES.total - Buffer.byteLength(top + graph);
  const resources = joinWithin(bytesLeft * RESOURCE_SHARE, resourceBlocks(review).map(foldedBlock), 'resource');
  const units = joinWithin(bytesLeft - Buffer.byteLength(resources), unitBlocks(changes).map(foldedBlock), 'object');
  return joinSections(top, resources, units, graph);
}
