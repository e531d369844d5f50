// Makes some edits in memory, and looks for anything that speaks against them.
import { append, groupBy } from '../../base/data';
import { inTextOrder, spliced } from '../../base/splices';
import type { Finding } from '../../model/finding';
import { holdsAnchors } from '../../model/schema-faults';
import { makesOnly } from '../../yaml/edit-text';
import { parseChunk } from '../../yaml/read';
import { subtract } from '../baseline';
import { type Candidate, candidatesFor, type Linted, UNSUPPORTED_TEXT } from './candidates';
import { risksOf } from './risks';

/** The new content of files, by their paths from the repository's root. */
export type EditedFiles = ReadonlyMap<string, Uint8Array>;

/** The repository after some edits. */
export interface State<Run extends Linted> {
  readonly run: Run;
  readonly files: EditedFiles;
}

/** Lints the repository as it would be with other content in some files. */
export type Relint<Run extends Linted> = (files: EditedFiles) => Run;

export interface Objection {
  /** It follows "because" in a sentence. */
  readonly reason: string;
  /** The edits that may be its cause. There are none if nothing points at some of them. */
  readonly suspects: readonly Candidate[];
}

export interface Trial<Run extends Linted> {
  readonly state: State<Run>;
  /** The edits for findings that only the other edits brought to light. */
  readonly followUps: readonly Candidate[];
  readonly objections: readonly Objection[];
}

/** A misspelt key hides the mistakes below it. This is how many such levels one trial mends. */
const MAX_FOLLOW_UPS = 8;

const objectOf = ({ subject }: Finding): string => subject.split(': ')[0];

/** Splits `candidates` into those that can be made together, and those that edit the same text as one of these. */
export function withoutOverlaps(candidates: readonly Candidate[]): { free: Candidate[]; overlapping: Candidate[] } {
  const overlapping = new Set<Candidate>();
  for (const inChunk of groupBy(candidates, ({ chunk }) => chunk).values()) {
    const spans = inChunk.map((candidate) => ({
      candidate,
      start: Math.min(...candidate.splices.map(({ start }) => start)),
      end: Math.max(...candidate.splices.map(({ end }) => end)),
    }));
    let reached = 0;
    for (const { candidate, start, end } of inTextOrder(spans)) {
      if (start < reached) overlapping.add(candidate);
      else reached = end;
    }
  }
  return { free: candidates.filter((candidate) => !overlapping.has(candidate)), overlapping: [...overlapping] };
}

function textObjections(candidates: readonly Candidate[]): Objection[] {
  return [...groupBy(candidates, ({ chunk }) => chunk)].flatMap(([chunk, suspects]) => {
    const splices = suspects.flatMap((candidate) => candidate.splices);
    const edits = suspects.flatMap((candidate) => candidate.edits);
    if (edits.length === 0) {
      const { fault } = parseChunk({ ...chunk, text: spliced(chunk.text, splices) });
      return fault ? { reason: `the document has another syntax error on line ${fault.line}`, suspects } : [];
    }
    const isExact =
      withoutOverlaps(suspects).overlapping.length === 0 && makesOnly(chunk, splices, edits, holdsAnchors);
    return isExact ? [] : { reason: UNSUPPORTED_TEXT, suspects };
  });
}

function stateAfter<Run extends Linted>(
  state: State<Run>,
  candidates: readonly Candidate[],
  relint: Relint<Run>,
): State<Run> {
  const files = new Map(state.files);
  for (const [file, inFile] of groupBy(candidates, (candidate) => candidate.file))
    files.set(file.path, file.bytesAfter(inFile.flatMap(({ chunk, splices }) => file.inFile(chunk, splices))));
  return { run: relint(files), files };
}

/** The findings of `after` that `before` does not have, or that `candidates` should have mended. */
function newFindings(before: Linted, candidates: readonly Candidate[], after: Linted): Finding[] {
  const mended = new Set(candidates.flatMap(({ findings }) => findings));
  const { fresh, stale } = subtract(
    after.findings,
    before.findings.filter((finding) => !mended.has(finding)),
  );
  // An edit can move the field of another finding, as a new list item does to the items after it.
  return subtract(fresh, stale, ({ rule, file, subject }) => [rule, file, subject.split(': ')[0]].join('\0')).fresh;
}

/** Returns a function that gives the edits to an object, or else to its file, or else to objects with its name. */
function suspectFinder(candidates: readonly Candidate[]): (object: string, file: string) => readonly Candidate[] {
  const index = new Map<string, Candidate[]>();
  const keysOf = (object: string, file: string): string[] => [`${object}\0${file}`, `\0${file}`, `${object}\0`];
  for (const candidate of candidates) {
    const keys = candidate.findings.flatMap((finding) => keysOf(objectOf(finding), finding.file));
    for (const key of new Set(keys)) append(index, key, candidate);
  }
  return (object, file) =>
    keysOf(object, file)
      .map((key) => index.get(key))
      .find(Boolean) ?? [];
}

export function tryEdits<Run extends Linted>(
  start: State<Run>,
  candidates: readonly Candidate[],
  relint: Relint<Run>,
): Trial<Run> {
  const faults = textObjections(candidates);
  if (faults.length > 0) return { state: start, followUps: [], objections: faults };

  let state = stateAfter(start, candidates, relint);
  let uncovered = newFindings(start.run, candidates, state.run);
  const followUps: Candidate[] = [];
  for (let round = 0; round < MAX_FOLLOW_UPS; round++) {
    const { free } = withoutOverlaps(candidatesFor(state.run, uncovered).candidates);
    const inexact = new Set(textObjections(free).flatMap(({ suspects }) => suspects));
    const next = free.filter((candidate) => !inexact.has(candidate));
    if (next.length === 0) break;
    followUps.push(...next);
    state = stateAfter(state, next, relint);
    uncovered = newFindings(start.run, candidates, state.run);
  }

  const suspectsFor = suspectFinder(candidates);
  const faultsLeft = uncovered
    .filter(({ severity }) => severity !== 'info')
    .map((finding) => ({
      reason: `it would lead to another finding: ${finding.message} [${finding.rule}]`,
      suspects: suspectsFor(objectOf(finding), finding.file),
    }));
  const risks = risksOf(start.run.repository, state.run.repository).flatMap(({ document, reason, isUnseen }) => {
    const found = document ? suspectsFor(document.subject, document.locate([]).file) : [];
    const hasFollowUp = followUps.some(({ findings }) => objectOf(findings[0]) === document?.subject);
    const suspects = isUnseen && !hasFollowUp ? found.filter(({ proposal }) => !proposal.needsNoRendering) : found;
    return found.length > 0 && suspects.length === 0 ? [] : { reason, suspects };
  });
  return { state, followUps, objections: [...risks, ...faultsLeft] };
}
