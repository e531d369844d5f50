import { createColors } from 'picocolors';

export type Palette = ReturnType<typeof createColors>;

export const PLAIN: Palette = createColors(false);

/** Users' text on one line, with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const escaped = JSON.stringify(character).slice(1, -1);
    return escaped === character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : escaped;
  });
}

const WIDTH = 110;

/** `text` after `label`, wrapped so that later lines align under its start. */
export function hanging(label: string, text: string): string[] {
  const lines = [label];
  for (const word of printable(text).split(' ')) {
    const last = lines[lines.length - 1];
    if (last.length > label.length && last.length + word.length >= WIDTH) lines.push(' '.repeat(label.length) + word);
    else lines[lines.length - 1] = last.length > label.length ? `${last} ${word}` : last + word;
  }
  return lines;
}

/** Rows with their columns aligned. */
export function table(rows: readonly (readonly string[])[], indent = ''): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    (
      indent + row.flatMap((cell, column) => (widths[column] > 0 ? cell.padEnd(widths[column]) : [])).join('  ')
    ).trimEnd(),
  );
}

export function linesText(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** The first line of a block: its title in bold, and where it comes from. */
export function headingText(palette: Palette, title: string, place: string): string {
  return `${palette.bold(printable(title))} ${palette.dim(printable(`(${place})`))}`;
}
