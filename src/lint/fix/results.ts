// Puts the results of a plan on the findings.
import { fileHoldsCredentials, lineHoldsCredential, maskCredentials, maskCredentialsIn } from '../../base/credentials';
import { cached, defined } from '../../base/data';
import type { Autofix, TextEdit } from '../../base/finding';
import type { Finding } from '../../model/finding';
import { keyOf } from '../baseline';
import type { Candidate } from './candidates';
import type { EditableFile } from './editable-file';
import type { FixPlan } from './index';

/** The lines of a file, unless none may be shown. */
const shownLinesOf = cached(({ text }: EditableFile): string[] | undefined =>
  fileHoldsCredentials(text) ? undefined : text.split(/\r\n?|\n/),
);

function shownEdits({ file, chunk, splices }: Candidate): TextEdit[] | undefined {
  const lines = shownLinesOf(file);
  const edits = file.textEdits(file.inFile(chunk, splices));
  // Only an edit that moves or copies text repeats any of it.
  const showsCredential = ({ line, endLine, text }: TextEdit): boolean =>
    [text, ...(lines ?? []).slice(line - 1, endLine)].some(lineHoldsCredential);
  return lines && !edits.some(showsCredential) ? edits : undefined;
}

function autofixOf({ proposal }: Candidate, edits?: TextEdit[]): Autofix {
  const { summary, effect, changesRollout = false } = proposal;
  return defined({ ...maskCredentialsIn({ summary, effect }), changesRollout, edits });
}

/** Only the edits of the first pass have positions in the files as they are now. */
function autofixesOf({ first, later }: FixPlan): Map<Finding, Autofix> {
  const entries = (candidate: Candidate, edits?: TextEdit[]): [Finding, Autofix][] =>
    candidate.findings.map((finding) => [finding, autofixOf(candidate, edits)]);
  return new Map([
    ...first.flatMap((candidate) => entries(candidate, shownEdits(candidate))),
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
  const lastReasons = new Map(Array.from(plan.refused, ([finding, reason]) => [keyOf(finding), reason]));
  const ofLaterPasses = new Map(mendedFindings({ ...plan, first: [] }).map((one) => [keyOf(one), one.autofix]));
  return (finding) => {
    const autofix = autofixes.get(finding) ?? ofLaterPasses.get(keyOf(finding));
    const whyNotFixed = autofix || !plan.refused.has(finding) ? undefined : lastReasons.get(keyOf(finding));
    return defined({ ...finding, autofix, whyNotFixed: whyNotFixed && maskCredentials(whyNotFixed) });
  };
}
