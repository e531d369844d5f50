import { positionOf, positionText } from '../base/position';
import { formatCount } from '../base/text';
import type { Expanded } from '../model/engine';
import { writeYaml } from '../yaml/write';
import type { Palette } from './terminal';
import { hanging, linesText, printable, table } from './terminal';

const NO_SET = 'No ApplicationSet was found.';

/** Why a set generates nothing, after the position of the cause. */
export function expansionErrorText({ error }: Expanded): string | undefined {
  return error && `${positionText(positionOf(error.site))}: ${error.message}`;
}

function headline({ document, objects }: Expanded): string {
  const count = objects ? `: ${formatCount(objects.length, 'Application')}` : '';
  return printable(`${document.kind} ${document.name} (${document.file})${count}`);
}

function remarkLines(set: Expanded): string[] {
  const { unknown, assumptions } = set;
  const error = expansionErrorText(set);
  return [
    ...(error ? hanging('  error: ', error) : []),
    ...(unknown ? hanging('  unknown: ', `${unknown.reason}. To find out, ${unknown.remedy}.`) : []),
    ...assumptions.flatMap((text) => hanging('  assumes: ', text)),
  ];
}

function tableLines({ objects = [] }: Expanded): string[] {
  if (objects.length === 0) return [];
  return table([['NAME', 'CLUSTER', 'NAMESPACE', 'SOURCE'], ...objects.map(({ row }) => row)], '  ');
}

function totalsText(sets: readonly Expanded[]): string {
  const applications = sets.reduce((sum, { objects = [] }) => sum + objects.length, 0);
  const failed = sets.filter((set) => set.error).length;
  const unknown = sets.filter((set) => set.unknown).length;
  const parts = [`${formatCount(applications, 'Application')} from ${formatCount(sets.length, 'set')}`];
  if (failed > 0) parts.push(`${failed} failed`);
  if (unknown > 0) parts.push(`${unknown} unknown`);
  return `${parts.join('; ')}.`;
}

export function expandText(sets: readonly Expanded[], palette: Palette): string {
  if (sets.length === 0) return `${NO_SET}\n`;
  const blocks = sets.flatMap((set) => [palette.bold(headline(set)), ...tableLines(set), ...remarkLines(set), '']);
  return linesText([...blocks, totalsText(sets)]);
}

/** The Applications as YAML documents. If a set generates none, a comment says why. */
export function expandYaml(sets: readonly Expanded[]): string {
  if (sets.length === 0) return `# ${NO_SET}\n`;
  const blocks = sets.map((set) => {
    const comment = linesText([headline(set), ...remarkLines(set)].map((line) => `# ${line}`));
    const documents = (set.objects ?? []).map(({ manifest }) => `---\n${writeYaml(manifest)}`);
    return comment + documents.join('');
  });
  return blocks.join('');
}
