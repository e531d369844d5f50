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
  /** Those of `first` that were accepted only together with some of `later`. */
  readonly incomplete: ReadonlySet<Candidate>;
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
  const halves = [new Set<Candidate>(), new Set<Candidate>()];
  for (const { reason, suspects } of traced.length > 0 ? traced : [{ ...objections[0], suspects: batch }]) {
    if (suspects.length === 1 && !refused.has(suspects[0])) {
      refused.add(suspects[0]);
      refuse(suspects[0], reason);
    }
    for (const [index, suspect] of suspects.entries()) halves[index < suspects.length / 2 ? 0 : 1].add(suspect);
  }
  // The edits that nothing speaks against come first, so that even a few trials settle most of them.
  const turnOf = (candidate: Candidate): number => halves.findLastIndex((half) => half.has(candidate));
  const left = batch.filter((candidate) => !refused.has(candidate));
  return [-1, 0, 1].map((turn) => left.filter((candidate) => turnOf(candidate) === turn));
}

export const NOT_TRIED = 'it was not tried, to keep this run short; --fix-dry-run tries every fix';

/** Tries batches of edits, and keeps what became of them. */
class Planner<Run extends Linted> {
  readonly refused = new Map<Finding, string>();

  constructor(
    private readonly relint: Relint<Run>,
    private trialsLeft: number,
  ) {}

  private readonly refuse = ({ findings }: Candidate, reason: string): void => {
    for (const finding of findings) this.refused.set(finding, reason);
  };

  /** Finds as many of the edits to one state as can be made together. */
  pass(state: State<Run>, wanted: readonly Finding[]): { accepted: Candidate[]; trial?: Trial<Run> } {
    const { candidates, refused } = candidatesFor(state.run, wanted);
    for (const [finding, reason] of refused) this.refused.set(finding, reason);
    let accepted: Candidate[] = [];
    let trial: Trial<Run> | undefined;
    const batches = [candidates];
    for (let batch = batches.shift(); batch; batch = batches.shift()) {
      if (batch.length === 0) continue;
      if (this.trialsLeft <= 0) {
        for (const candidate of batch) this.refuse(candidate, NOT_TRIED);
        continue;
      }
      const { free, overlapping } = withoutOverlaps(batch);
      const result = tryEdits(state, [...accepted, ...free], this.relint);
      // A trial that fails on the text alone has not run the rules, and is quick.
      if (result.state !== state) this.trialsLeft--;
      if (result.objections.length > 0) {
        batches.unshift(...narrowDown(free, result.objections, this.refuse));
      } else {
        accepted = [...accepted, ...free];
        trial = result;
      }
      batches.push(overlapping);
    }
    return { accepted, trial };
  }
}

/** Goes on until no edit is left that can be made, so that a second run has nothing to do, or until `maxTrials`. */
export function planFixes<Run extends Linted>(
  start: Run,
  relint: Relint<Run>,
  isWanted: (finding: Finding) => boolean,
  maxTrials: number,
): FixPlan<Run> {
  const planner = new Planner(relint, maxTrials);
  let state: State<Run> = { run: start, files: new Map() };
  const rounds: (readonly Candidate[])[] = [];
  let incomplete: ReadonlySet<Candidate> | undefined;
  while (true) {
    const { accepted, trial } = planner.pass(state, state.run.findings.filter(isWanted));
    if (!trial) break;
    rounds.push(accepted, trial.followUps);
    incomplete ??= trial.incomplete;
    state = trial.state;
  }
  // The first edit to a file was made to the bytes that it has on disk.
  const originals = new Map(
    rounds
      .flat()
      .toReversed()
      .map(({ file }) => [file.path, file.bytes]),
  );
  const files = sortedBy(originals, ([file]) => file).map(([file, before]) => ({
    file,
    before,
    after: state.files.get(file) ?? before,
  }));
  const [first = [], ...later] = rounds;
  return {
    run: state.run,
    files,
    first,
    later: later.flat(),
    incomplete: incomplete ?? new Set(),
    refused: planner.refused,
  };
}
