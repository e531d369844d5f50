import { groupBy, unique } from '../base/data';
import { positionText } from '../base/position';
import { escapeRegExp, formatList } from '../base/text';
import { parentPath } from '../base/tree';
import type { EngineEntry } from '../model/engine';
import { hasOwnName } from '../model/engine';
import { type Finding, objectOf } from '../model/finding';

/**
 * The name of the object that a finding is about.
 * For a file that an engine knows by its file name, it is the name of the file's folder.
 */
function objectNameOf(finding: Finding, engines: readonly EngineEntry[]): string {
  const object = objectOf(finding);
  const isOwnFile = object.includes('/') && engines.some((entry) => hasOwnName(entry, object));
  const named = isOwnFile ? parentPath(object) : object;
  return named.split(/[ /]/).at(-1) ?? object;
}

/** What a finding says and where, without the name of its object. */
function causeOf(finding: Finding, objectName: string): string {
  const { rule, severity, message, causeKey, causePlace = positionText(finding) } = finding;
  const name = new RegExp(`\\b${escapeRegExp(objectName)}\\b`, 'g');
  return [causePlace, rule, severity, causeKey ?? message.replace(name, '')].join('\0');
}

/**
 * Merges the findings for a mistake that several objects share, through a strategy, a loop or a YAML anchor.
 * Call it after applying the baseline and `--only`, because they need one finding for each object.
 */
export function onePerCause(findings: readonly Finding[], engines: readonly EngineEntry[]): Finding[] {
  const nameOf = (finding: Finding): string => objectNameOf(finding, engines);
  const groups = groupBy(findings, (finding) => causeOf(finding, nameOf(finding)));
  return [...groups.values()].map((same) => {
    const [{ causeKey, causePlace, ...own }, ...others] = same;
    const first = own.renderedFor ? { ...own, renderedFor: same.flatMap(({ renderedFor = [] }) => renderedFor) } : own;
    // Several roots may each make an object with the same name.
    const otherNames = unique(others.map(nameOf)).filter((name) => name !== nameOf(first));
    return otherNames.length === 0
      ? first
      : { ...first, message: `${first.message}; this also applies to ${formatList(otherNames)}` };
  });
}
