// Makes some edits in memory, and looks for anything that speaks against them.
import { append, groupBy, unique } from '../../base/data';
import { inTextOrder, spliced } from '../../base/splices';
import { type Finding, objectOf } from '../../model/finding';
import { holdsAnchors } from '../../model/schema-faults';
import { makesOnly } from '../../yaml/edit-text';
import { parseChunk } from '../../yaml/read';
import { keyOf, subtract } from '../baseline';
import { type Candidate, candidatesFor, type Linted, UNSUPPORTED_TEXT } from './candidates';
import { type Risk, risksOf } from './risks';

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
  /** The edits that those follow. */
  readonly incomplete: ReadonlySet<Candidate>;
  readonly objections: readonly Objection[];
}

/** A misspelt key hides the mistakes below it. This is how many such levels one trial mends. */
const MAX_FOLLOW_UPS = 8;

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

/** The findings of `after` that `before` does not have. */
function newAmong(after: readonly Finding[], before: readonly Finding[]): Finding[] {
  const { fresh, stale } = subtract(after, before);
  // An edit can move the field of another finding, as a new list item does to the items after it.
  return subtract(fresh, stale, (entry) => [entry.rule, entry.file, objectOf(entry)].join('\0')).fresh;
}

type SuspectFinder = (object: string, file: string) => readonly Candidate[];

/** Returns a function that gives the edits to an object, or else to its file, or else to objects with its name. */
function suspectFinder(candidates: readonly Candidate[]): SuspectFinder {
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

/** Whether an edit can be the cause of a risk. Most edits cannot change which resources a target has. */
function canCause({ proposal: { changesResources } }: Candidate, { unseen }: Risk): boolean {
  return !unseen || changesResources === 'any' || (changesResources === 'version' && unseen.prunes);
}

/** The risks of the edits that lead from one state to the next. */
function riskObjections(before: Linted, after: Linted, edits: readonly Candidate[]): Objection[] {
  const suspectsFor = suspectFinder(edits);
  return risksOf(before.repository, after.repository).flatMap((risk) => {
    const { document, reason } = risk;
    const near = document ? suspectsFor(document.subject, document.locate([]).file) : [];
    if (near.length === 0) return edits.some((edit) => canCause(edit, risk)) ? { reason, suspects: [] } : [];
    const suspects = near.filter((edit) => canCause(edit, risk));
    return suspects.length > 0 ? { reason, suspects } : [];
  });
}

/** The edits for some findings that can be made together. */
function editsFor(run: Linted, findings: readonly Finding[]): Candidate[] {
  const { free } = withoutOverlaps(candidatesFor(run, findings).candidates);
  const inexact = new Set(textObjections(free).flatMap(({ suspects }) => suspects));
  return free.filter((candidate) => !inexact.has(candidate));
}

export function tryEdits<Run extends Linted>(
  start: State<Run>,
  candidates: readonly Candidate[],
  relint: Relint<Run>,
): Trial<Run> {
  const faults = textObjections(candidates);
  if (faults.length > 0) return { state: start, followUps: [], incomplete: new Set(), objections: faults };

  const mended = new Set(candidates.flatMap(({ findings }) => findings));
  const unmended = start.run.findings.filter((finding) => !mended.has(finding));
  const suspectsFor = suspectFinder(candidates);
  const causesOf = (finding: Finding): readonly Candidate[] => suspectsFor(objectOf(finding), finding.file);
  const originsOf = (edits: readonly Candidate[]): Candidate[] =>
    unique(edits.flatMap(({ findings }) => causesOf(findings[0])));

  let state = stateAfter(start, candidates, relint);
  const objections = riskObjections(start.run, state.run, candidates);
  const followUps: Candidate[] = [];
  for (let round = 0; round < MAX_FOLLOW_UPS; round++) {
    const edits = editsFor(state.run, newAmong(state.run.findings, unmended));
    if (edits.length === 0) break;
    const next = stateAfter(state, edits, relint);
    // Each round is compared with the one before it, because the start may not show the object at all.
    for (const { reason, suspects } of riskObjections(state.run, next.run, edits))
      objections.push({ reason: `it needs another fix, and ${reason}`, suspects: originsOf(suspects) });
    followUps.push(...edits);
    state = next;
  }

  // A finding that stays may hide a new one on its object.
  const added = [
    ...newAmong(state.run.findings, unmended),
    ...newAmong(state.run.listYielded(), [...start.run.listYielded(), ...unmended]),
  ];
  // New info is allowed. But an edit that leaves its own finding would be made again and again.
  const mendedKeys = new Set([...mended].map(keyOf));
  for (const finding of added.filter((one) => one.severity !== 'info' || mendedKeys.has(keyOf(one)))) {
    const reason = `it would lead to another finding: ${finding.message} [${finding.rule}]`;
    objections.push({ reason, suspects: causesOf(finding) });
  }
  return { state, followUps, incomplete: new Set(originsOf(followUps)), objections };
}
