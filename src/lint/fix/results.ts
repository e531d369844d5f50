// Puts the results of a plan on the findings.
import { maskCredentials, maskCredentialsIn } from '../../base/credentials';
import { cached, defined } from '../../base/data';
import type { Autofix, TextEdit } from '../../base/finding';
import type { Finding } from '../../model/finding';
import { keyOf } from '../baseline';
import type { Candidate } from './candidates';
import { showableRangeTest } from './credential-lines';
import type { EditableFile } from './editable-file';
import { type FixPlan, NOT_TRIED } from './index';

const rangeTestOf = cached(({ text }: EditableFile) => showableRangeTest(text));

function shownEdits({ file, chunk, splices }: Candidate): TextEdit[] | undefined {
  const edits = file.textEdits(file.inFile(chunk, splices));
  // A copy repeats the lines above it.
  const mayShow = ({ line, endLine, text }: TextEdit): boolean =>
    rangeTestOf(file)(Math.max(1, line - text.split('\n').length + 1), endLine);
  return edits.every(mayShow) ? edits : undefined;
}

function autofixOf({ proposal }: Candidate, edits?: TextEdit[]): Autofix {
  const { summary, effect, changesRollout = false } = proposal;
  return defined({ ...maskCredentialsIn({ summary, effect }), changesRollout, edits });
}

/** The edits are given only for a fix that is complete, and that has its positions in the files as they are now. */
function autofixesOf({ first, later, incomplete }: FixPlan): Map<Finding, Autofix> {
  const entries = (candidate: Candidate, edits?: TextEdit[]): [Finding, Autofix][] =>
    candidate.findings.map((finding) => [finding, autofixOf(candidate, edits)]);
  return new Map([
    ...first.flatMap((candidate) => entries(candidate, incomplete.has(candidate) ? undefined : shownEdits(candidate))),
    ...later.flatMap((candidate) => entries(candidate)),
  ]);
}

/** The findings that the plan mends. The position of each is in the text that its edit was made to. */
export function mendedFindings(plan: FixPlan): Finding[] {
  return Array.from(autofixesOf(plan), ([finding, autofix]) => ({ ...finding, autofix }));
}

/** Returns a function that adds to a finding what the plan does about it, or why it leaves it. */
export function annotator(plan: FixPlan): (finding: Finding) => Finding {
  const autofixes = autofixesOf(plan);
  // A later pass has the same finding as another object. Its reason is the one that stays after the other fixes.
  const lastReasons = new Map(
    Array.from(plan.refused)
      .filter(([, reason]) => reason !== NOT_TRIED)
      .map(([finding, reason]) => [keyOf(finding), reason]),
  );
  const ofLaterPasses = new Map(mendedFindings({ ...plan, first: [] }).map((one) => [keyOf(one), one.autofix]));
  return (finding) => {
    const autofix = autofixes.get(finding) ?? ofLaterPasses.get(keyOf(finding));
    const ownReason = plan.refused.get(finding);
    const whyNotFixed = autofix || !ownReason ? undefined : (lastReasons.get(keyOf(finding)) ?? ownReason);
    return defined({ ...finding, autofix, whyNotFixed: whyNotFixed && maskCredentials(whyNotFixed) });
  };
}
