import { groupBy } from '../base/data';
import { formatList } from '../base/text';
import { parentPath } from '../base/tree';
import type { EngineEntry } from '../model/engine';
import { hasOwnName } from '../model/engine';
import type { Finding } from '../model/finding';

/** The name in a subject that starts with `Kind name`, or the folder in one that starts with an engine's own file. */
function objectOf({ subject }: Finding, engines: readonly EngineEntry[]): string {
  const [object] = subject.split(': ');
  const isOwnFile = object.includes('/') && engines.some((entry) => hasOwnName(entry, object));
  const named = isOwnFile ? parentPath(object) : object;
  return named.split(/[ /]/).at(-1) ?? object;
}

/** What a finding says and where, without the name of the object that it says it of. */
function causeOf({ file, line, column, rule, severity, message }: Finding, objectName: string): string {
  const name = new RegExp(`\\b${objectName.replace(/\W/g, '\\$&')}\\b`, 'g');
  return [file, line, column, rule, severity, message.replace(name, '')].join('\0');
}

/**
 * One finding for a mistake that several objects share, through a strategy, a loop or an anchor.
 * It comes after the baseline and `--only`, which go by each object.
 */
export function onePerCause(findings: readonly Finding[], engines: readonly EngineEntry[]): Finding[] {
  const nameOf = (finding: Finding): string => objectOf(finding, engines);
  const groups = groupBy(findings, (finding) => causeOf(finding, nameOf(finding)));
  return [...groups.values()].map(([first, ...others]) =>
    others.length === 0
      ? first
      : { ...first, message: `${first.message}; the same goes for ${formatList(others.map(nameOf))}` },
  );
}
