import { createColors } from 'picocolors';
import { unicodeEscape } from '../base/text';

export type Palette = ReturnType<typeof createColors>;

export const PLAIN: Palette = createColors(false);

/** Escapes line breaks and control characters in the user's text, so that a terminal only displays it. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const escaped = JSON.stringify(character).slice(1, -1);
    return escaped === character ? unicodeEscape(character) : escaped;
  });
}

const WIDTH = 110;

/** Wraps `text` with a hanging indent: the first line starts with `label`, and the others with as many spaces. */
export function hanging(label: string, text: string): string[] {
  const lines: string[] = [];
  let line = label;
  for (const word of printable(text).split(' ')) {
    if (line.length === label.length) line += word;
    else if (line.length + word.length < WIDTH) line += ` ${word}`;
    else {
      lines.push(line);
      line = ' '.repeat(label.length) + word;
    }
  }
  return [...lines, line];
}

/** Aligns the columns of the rows. A column that is empty in every row is left out. */
export function table(rows: readonly (readonly string[])[], indent = ''): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) => {
    const padded = row.flatMap((cell, column) => (widths[column] > 0 ? [cell.padEnd(widths[column])] : []));
    return (indent + padded.join('  ')).trimEnd();
  });
}

export function linesText(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** The first line of a block: its title in bold, and the file that it comes from. */
export function headingText(palette: Palette, title: string, place: string): string {
  return `${palette.bold(printable(title))} ${palette.dim(printable(`(${place})`))}`;
}
