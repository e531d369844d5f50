import { type Example, type Rule, repaired } from '../model/rule';
import { linesText, table } from './terminal';

function codeBlock(language: string, text: string): string[] {
  return [`\`\`\`${language}`, text.trimEnd(), '```', ''];
}

/** Adds a capital letter and a full stop. */
function toSentence(text: string): string {
  const fullStop = text.endsWith('.') ? '' : '.';
  return text[0].toUpperCase() + text.slice(1) + fullStop;
}

/** A diff of two texts that differ in one place, without the lines that they share at the start and the end. */
function diffOf(oldText: string, newText: string): string {
  const before = oldText.split('\n');
  const after = newText.split('\n');
  const start = before.findIndex((line, index) => line !== after[index]);
  const maxShared = Math.min(before.length, after.length) - start;
  let sharedAtEnd = 0;
  while (sharedAtEnd < maxShared && before.at(-1 - sharedAtEnd) === after.at(-1 - sharedAtEnd)) sharedAtEnd++;
  const removed = before.slice(start, before.length - sharedAtEnd).map((line) => `-${line}`);
  const added = after.slice(start, after.length - sharedAtEnd).map((line) => `+${line}`);
  return [...removed, ...added].join('\n');
}

function repairLines(example: Example): string[] {
  const { file, files } = repaired(example);
  return [`To repair it, edit \`${file}\`:`, '', ...codeBlock('diff', diffOf(example.files[file], files[file]))];
}

function nearMissLines({ nearMisses }: Rule): string[] {
  return ['## Not reported', '', ...nearMisses().map(({ why }) => `- ${why}`), ''];
}

/** A rule's page, in Markdown that also reads well on a terminal. `outputOf` gives what waves prints for an example. */
export function rulePage(rule: Rule, outputOf?: (example: Example) => string): string {
  const [example] = rule.examples();
  const files = Object.entries(example.files).flatMap(([name, text]) => [
    `\`${name}\`:`,
    '',
    ...codeBlock(name.endsWith('.js') ? 'js' : 'yaml', text),
  ]);
  return linesText([
    `# ${rule.id}`,
    '',
    `Finds ${rule.summary}. Severity: ${rule.severity}.`,
    '',
    `**Consequence.** ${rule.consequence}`,
    '',
    `**Fix.** ${toSentence(rule.fix)}`,
    '',
    ...(rule.autofix ? [`**With \`--fix\`.** ${rule.autofix.description}`, ''] : []),
    ...(rule.details ? [rule.details, ''] : []),
    '## Example',
    '',
    ...files,
    ...(outputOf ? codeBlock('text', outputOf(example)) : []),
    ...repairLines(example),
    ...nearMissLines(rule),
    `**Based on.** ${rule.upstream}.`,
  ]);
}

export function ruleList(rules: readonly Rule[]): string {
  return linesText(table(rules.map(({ id, severity, summary }) => [id, severity, summary])));
}
