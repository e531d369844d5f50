import type { ChangeSummary, Review } from '../analysis/diff/review';
import type { GraphEdge, GraphNode } from '../analysis/graph';
import { formatCount, formatList } from '../base/text';
import { changeLines, summaryLines, titleOf, verdictText } from './diff-lines';
import { tally } from './findings-text';
import { mermaid } from './graph-text';
import { printable } from './terminal';

/** GitHub allows 65,536 characters. The rest is left for whoever posts it. */
const BUDGET = { head: 8_000, findings: 16_000, graph: 10_000, whole: 64_000 };
const LONGEST_LINE = 600;
const MOST_LINES = 60;
const MOST_NODES = 60;

const clipped = (text: string): string =>
  printable(text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text);

/** In a code element nothing is a mention, a link or an emoji, and entities keep Markdown and HTML out. */
const code = (text: string): string =>
  `<code>${clipped(text).replace(/[&<>`*_[\]\\~|$@#!]|:(?=\/\/)|(?<=www)\./g, (character) => `&#${character.charCodeAt(0)};`)}</code>`;

/** As many whole items as fit, and a line for the rest. */
function fitted(items: readonly string[], room: number, noun: string): string {
  let used = 200;
  const kept = items.filter((item) => {
    used += Buffer.byteLength(item);
    return used <= room;
  });
  const rest = items.length - kept.length;
  return (
    kept.join('') + (rest > 0 ? `\n… and ${formatCount(rest, `more ${noun}`)}; run \`waves diff\` to see all.\n` : '')
  );
}

function detailsOf(change: ChangeSummary): string {
  const lines = changeLines(change);
  const shown =
    lines.length > MOST_LINES
      ? [...lines.slice(0, MOST_LINES), `… and ${lines.length - MOST_LINES} more lines`]
      : lines;
  const escaped = shown.map((line) => clipped(line).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`));
  return `<details><summary>${code(titleOf(change))} in ${code(change.file)}</summary>\n\n<pre>\n${escaped.join('\n')}\n</pre>\n</details>\n`;
}

const STYLES = {
  created: 'stroke:#1a7f37,stroke-width:3px',
  deleted: 'stroke:#d1242f,stroke-width:3px',
  changed: 'stroke:#bf8700,stroke-width:3px',
};

/** Each changed object, the steps in which it rolls, and the edges that it gains. */
function graphOf(changes: readonly ChangeSummary[]): string {
  const nodes = new Map<string, GraphNode>();
  const edges: GraphEdge[] = [];
  const styles = new Map<string, string>();
  const add = (id: string, label: string, detail?: string): string => {
    if (detail || !nodes.has(id))
      nodes.set(id, { id, label: label.slice(0, 80), detail: detail?.slice(0, 80), groups: [], unit: id });
    return id;
  };
  for (const { kind, name, status, order, deleted, edges: rewired } of changes) {
    if (nodes.size >= MOST_NODES) break;
    let from = add(name, name, `${kind}, ${status}`);
    styles.set(name, STYLES[status]);
    if (status === 'changed' && deleted.length > 0) {
      edges.push({
        from,
        to: add(
          `${name}\0deleted`,
          'deleted',
          formatList(
            deleted.map((item) => item.name),
            1,
          ),
        ),
      });
      styles.set(`${name}\0deleted`, STYLES.deleted);
    }
    for (const [index, { step, targets }] of order.slice(0, 8).entries()) {
      const to = add(`${name}\0${index}`, step, formatList(targets, 1));
      edges.push({ from, to });
      from = to;
    }
    for (const { dependency, dependent } of rewired.filter(({ added }) => added).slice(0, 8))
      edges.push({ from: add(dependency, dependency), to: add(dependent, dependent) });
  }
  return `<details><summary>Graph${nodes.size >= MOST_NODES ? ' of the first changes' : ''}</summary>\n\n\`\`\`mermaid\n${mermaid({ nodes: [...nodes.values()], edges }, styles)}\`\`\`\n\n</details>\n`;
}

export function diffMarkdown(review: Review): string {
  const { findings, unknown } = review;
  const changes = [...review.changes].sort((a, b) => Math.sign(b.deleted.length) - Math.sign(a.deleted.length));
  const facts = [
    ...summaryLines(review).map((line) => `- ${code(line)}\n`),
    ...unknown.map((line) => `- **Not known:** ${code(line)}\n`),
  ];
  const items = findings.map(
    ({ severity, rule, file, line, message, fix }) =>
      `- **${severity}** \`${rule}\` at ${code(`${file}:${line}`)}<br>${code(message)}<br>Fix: ${code(fix)}\n`,
  );
  const graph = changes.length > 0 ? graphOf(changes) : '';
  const head = [
    `### ${verdictText(review)}\n`,
    fitted(facts, BUDGET.head, 'line'),
    items.length > 0 ? `**New findings: ${tally(findings)}**\n\n${fitted(items, BUDGET.findings, 'finding')}` : '',
  ]
    .filter(Boolean)
    .join('\n');
  const tail = Buffer.byteLength(graph) <= BUDGET.graph ? graph : '';
  const details = fitted(changes.map(detailsOf), BUDGET.whole - Buffer.byteLength(head + tail), 'object');
  return [head, details, tail].filter(Boolean).join('\n');
}
