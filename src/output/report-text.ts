import type { Facts } from '../analysis/report/facts';
import { formatCount } from '../base/text';
import { hanging, linesText, printable } from './terminal';

/** What `waves report` prints. A count of zero comes with its reason, so that it does not read as a pass. */
export function reportText(output: string, unitCount: number, facts: Facts): string {
  const { findings, scope, coverage, change, releases } = facts;
  const contents = `${formatCount(unitCount, 'unit')}, ${formatCount(findings.length, 'finding')}`;
  const needsCoverage = coverage.uncheckedCount > 0 && (unitCount === 0 || findings.length === 0);
  const sentences = [
    change?.verdictText,
    releases?.savedAt && `The live status has ${releases.totals}.`,
    ...(unitCount === 0 ? scope.notes : []),
    needsCoverage &&
      `${formatCount(coverage.uncheckedCount, 'object')} could not be checked in full. The page says why.`,
  ];
  return linesText([
    `Wrote ${printable(output)}: ${contents}.`,
    ...sentences.flatMap((text) => (text ? hanging('', text) : [])),
  ]);
}
