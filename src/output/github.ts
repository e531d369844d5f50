import type { Finding } from '../model/finding';
import { linesText, printable } from './terminal';

const encode = (text: string, special: RegExp): string => printable(text.replace(special, encodeURIComponent));

/** Workflow commands, which GitHub shows beside the lines of a pull request. */
export function annotations(findings: readonly Finding[]): string {
  return linesText(
    findings.map(({ severity, file, line, column, rule, message, consequence, fix }) => {
      const properties = Object.entries({ file, line, col: column, title: rule }).map(
        ([key, value]) => `${key}=${encode(String(value), /[%\r\n:,]/g)}`,
      );
      return `::${severity === 'info' ? 'notice' : severity} ${properties.join(',')}::${encode(`${message}\n${consequence}\nFix: ${fix}`, /[%\r\n]/g)}`;
    }),
  );
}
