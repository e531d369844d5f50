import type { Finding } from '../model/finding';
import { linesText, printable } from './terminal';

/** The characters that a workflow command cannot contain in its message, and in the value of a property. */
const SPECIAL_IN_MESSAGE = /[%\r\n]/g;
const SPECIAL_IN_PROPERTY = /[%\r\n:,]/g;

const encode = (text: string, special: RegExp): string => printable(text.replace(special, encodeURIComponent));

function annotation({ severity, file, line, column, rule, message, consequence, fix }: Finding): string {
  const command = severity === 'info' ? 'notice' : severity;
  const properties = Object.entries({ file, line, col: column, title: rule }).map(
    ([key, value]) => `${key}=${encode(String(value), SPECIAL_IN_PROPERTY)}`,
  );
  const text = encode(`${message}\n${consequence}\nFix: ${fix}`, SPECIAL_IN_MESSAGE);
  return `::${command} ${properties.join(',')}::${text}`;
}

/** Workflow commands, which GitHub shows beside the lines of a pull request. */
export function annotations(findings: readonly Finding[]): string {
  return linesText(findings.map(annotation));
}
