// Decides which of the rules' proposals to make. It changes no file.
import { sortedBy } from '../../base/data';
import type { Finding } from '../../model/finding';
import type { FileEdit } from '../../repository/write-files';
import { type Candidate, candidatesFor, type Linted } from './candidates';
import { type Objection, type Relint, type State, type Trial, tryEdits, withoutOverlaps } from './trial';

export interface FixPlan<Run extends Linted = Linted> {
  /** The run of the rules after all the edits. */
  readonly run: Run;
  readonly files: readonly FileEdit[];
  /** The edits to the files as they are now. */
  readonly first: readonly Candidate[];
  /** The edits to text that other edits have changed. */
  readonly later: readonly Candidate[];
  /** Why a finding that has a proposal is left. It is a finding of the start, or of any state after that. */
  readonly refused: ReadonlyMap<Finding, string>;
}

/**
 * What to try after a batch has failed. An edit that is the only suspect of an objection is refused. The suspects of
 * any other are split in two. So the number of trials depends on the edits to one object, not on the number of objects.
 */
function narrowDown(
  batch: readonly Candidate[],
  objections: readonly Objection[],
  refuse: (candidate: Candidate, reason: string) => void,
): Candidate[][] {
  const inBatch = new Set(batch);
  const traced = objections
    .map(({ reason, suspects }) => ({ reason, suspects: suspects.filter((suspect) => inBatch.has(suspect)) }))
    .filter(({ suspects }) => suspects.length > 0);
  const refused = new Set<Candidate>();
  const postponed = new Set<Candidate>();
  for (const { reason, suspects } of traced.length > 0 ? traced : [{ ...objections[0], suspects: batch }]) {
    if (suspects.length === 1 && !refused.has(suspects[0])) {
      refused.add(suspects[0]);
      refuse(suspects[0], reason);
    }
    for (const suspect of suspects.slice(Math.ceil(suspects.length / 2))) postponed.add(suspect);
  }
  const left = batch.filter((candidate) => !refused.has(candidate));
  return [left.filter((candidate) => !postponed.has(candidate)), left.filter((candidate) => postponed.has(candidate))];
}

/** Finds as many of the edits to one state as can be made together. */
function onePass<Run extends Linted>(
  state: State<Run>,
  candidates: readonly Candidate[],
  relint: Relint<Run>,
  refused: Map<Finding, string>,
): { accepted: Candidate[]; trial?: Trial<Run> } {
  const refuse = ({ findings }: Candidate, reason: string): void => {
    for (const finding of findings) refused.set(finding, reason);
  };
  let accepted: Candidate[] = [];
  let trial: Trial<Run> | undefined;
  const batches = [candidates];
  // The loop also visits the batches that it adds.
  for (const batch of batches) {
    const { free, overlapping } = withoutOverlaps(batch);
    if (free.length === 0) continue;
    const result = tryEdits(state, [...accepted, ...free], relint);
    if (result.objections.length > 0) {
      batches.push(...narrowDown(free, result.objections, refuse));
    } else {
      accepted = [...accepted, ...free];
      trial = result;
    }
    batches.push(overlapping);
  }
  return { accepted, trial };
}

/** Goes on until no edit is left that can be made, so that a second run has nothing to do. */
export function planFixes<Run extends Linted>(
  start: Run,
  relint: Relint<Run>,
  isWanted: (finding: Finding) => boolean,
): FixPlan<Run> {
  let state: State<Run> = { run: start, files: new Map() };
  const passes: (readonly Candidate[])[] = [];
  const refused = new Map<Finding, string>();
  while (true) {
    const found = candidatesFor(state.run, state.run.findings.filter(isWanted));
    for (const [finding, reason] of found.refused) refused.set(finding, reason);
    const { accepted, trial } = onePass(state, found.candidates, relint, refused);
    if (!trial) break;
    passes.push(accepted, trial.followUps);
    state = trial.state;
  }
  // The first edit to a file was made to the bytes that it has on disk.
  const originals = new Map(
    passes
      .flat()
      .reverse()
      .map(({ file }) => [file.path, file.bytes]),
  );
  const files = sortedBy(originals, ([file]) => file).map(([file, before]) => ({
    file,
    before,
    after: state.files.get(file) ?? before,
  }));
  return { run: state.run, files, first: passes[0] ?? [], later: passes.slice(1).flat(), refused };
}
