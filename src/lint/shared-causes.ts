import { groupBy } from '../base/data';
import { formatList } from '../base/text';
import type { Finding } from '../model/finding';

/** The name in a subject that starts with `Kind name`, or the folder of one that starts with a bundle's file. */
function objectOf({ subject }: Finding): string {
  const [object] = subject.split(': ');
  return (
    object
      .replace(/\/fleet\.ya?ml$/, '')
      .split(/[ /]/)
      .at(-1) ?? object
  );
}

/** What a finding says and where, whichever object it says it of. */
function causeOf(finding: Finding): string {
  const { file, line, column, rule, severity, message } = finding;
  const name = objectOf(finding).replace(/\W/g, '\\$&');
  return [file, line, column, rule, severity, message.replace(new RegExp(`\\b${name}\\b`, 'g'), '')].join('\0');
}

/**
 * One finding for a mistake that several objects share, through a strategy, a loop or an anchor.
 * It comes after the baseline and `--only`, which go by each object.
 */
export function onePerCause(findings: readonly Finding[]): Finding[] {
  return [...groupBy(findings, causeOf).values()].map(([first, ...others]) =>
    others.length === 0
      ? first
      : { ...first, message: `${first.message}; the same goes for ${formatList(others.map(objectOf))}` },
  );
}
