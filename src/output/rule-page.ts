import { type Example, type Rule, repaired } from '../model/rule';
import { linesText, table } from './terminal';

const fenced = (language: string, text: string): string[] => [`\`\`\`${language}`, text.trimEnd(), '```', ''];
const sentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith('.') ? '' : '.'}`;

/** The lines that the repair changes. */
function repairLines(example: Example): string[] {
  const { file, files } = repaired(example);
  const [before, after] = [example.files[file], files[file]].map((text) => text.split('\n'));
  const start = before.findIndex((line, index) => line !== after[index]);
  let same = 0;
  while (same < Math.min(before.length, after.length) - start && before.at(-1 - same) === after.at(-1 - same)) same++;
  const changed = (lines: string[], sign: string): string[] =>
    lines.slice(start, lines.length - same).map((line) => sign + line);
  return [
    `Repaired, in \`${file}\`:`,
    '',
    ...fenced('diff', [...changed(before, '-'), ...changed(after, '+')].join('\n')),
  ];
}

function nearMissLines({ nearMisses }: Rule): string[] {
  const reasons = (nearMisses?.() ?? []).map(({ why }) => `- ${why}`);
  return reasons.length > 0 ? ['## Not reported', '', ...reasons, ''] : [];
}

/** A rule's page, in Markdown that also reads well on a terminal. `outputOf` gives what waves prints for an example. */
export function rulePage(rule: Rule, outputOf?: (example: Example) => string): string {
  const [example] = rule.examples();
  const files = Object.entries(example.files).flatMap(([name, text]) => [
    `\`${name}\`:`,
    '',
    ...fenced(name.endsWith('.js') ? 'js' : 'yaml', text),
  ]);
  return linesText([
    `# ${rule.id}`,
    '',
    `Finds ${rule.summary}. Severity: ${rule.severity}.`,
    '',
    `**Consequence.** ${rule.consequence}`,
    '',
    `**Fix.** ${sentence(rule.fix)}`,
    '',
    ...(rule.details ? [rule.details, ''] : []),
    '## Example',
    '',
    ...files,
    ...(outputOf ? fenced('text', outputOf(example)) : []),
    ...repairLines(example),
    ...nearMissLines(rule),
    `Follows: ${rule.upstream}.`,
  ]);
}

export function ruleList(rules: readonly Rule[]): string {
  return linesText(table(rules.map(({ id, severity, summary }) => [id, severity, summary])));
}
