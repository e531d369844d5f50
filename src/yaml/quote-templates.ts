// Mends a document that does not parse because some of its values start with `{{`. It has no syntax tree, so this goes by lines.
import type { Splice } from '../base/splices';

const DASHES_AND_KEY = /^ *(?:- +)*(?:["']?[\w./-]+["']?: +)?/;
const BLOCK_HEADER = /^[|>][-+\d]*\s*(#.*)?$/;

/** Puts quotes around each value that starts with `{{`, outside `|` and `>` blocks. Every line of `text` ends in `\n`. */
export function quoteTemplates(text: string): Splice[] {
  const splices: Splice[] = [];
  let offset = 0;
  // In a block of text, this is the column of its key. The lines of the block are indented further.
  let blockColumn = Infinity;
  for (const line of text.split('\n')) {
    const indentation = line.search(/\S/);
    if (indentation >= 0 && indentation <= blockColumn) {
      const [head] = DASHES_AND_KEY.exec(line) ?? [''];
      const rest = line.slice(head.length);
      const keyColumn = head.search(/[^ -]/);
      blockColumn = BLOCK_HEADER.test(rest) ? Math.max(keyColumn, indentation) : Infinity;
      if (head.trim() !== '' && rest.startsWith('{{')) {
        // A `#` between the braces belongs to the template.
        const comment = rest.indexOf(' #', rest.indexOf('}}'));
        const value = rest.slice(0, comment < 0 ? undefined : comment).trimEnd();
        const start = offset + head.length;
        splices.push({ start, end: start + value.length, text: `'${value.replaceAll("'", "''")}'` });
      }
    }
    offset += line.length + 1;
  }
  return splices;
}
