// Reads and writes releases.yaml.

import { type Data, defined, dig, isData, mapValues, type Path, sortedBy, unlessEmpty } from '../base/data';
import { InputError } from '../base/errors';
import { at } from '../base/position';
import { didYouMean, quote } from '../base/text';
import type { Document } from '../kube/manifest';
import { parseFile } from '../kube/parse-file';
import type { ReleasesFile, TrackRecord, UnitRecord } from '../model/release-record';
import { releaseIn } from '../model/release-tracks';
import type { StoredRecord } from '../model/releasing';
import { conformOrThrow } from '../model/schema-faults';
import { ordered } from '../yaml/ordered';
import { writeYaml } from '../yaml/write';

const VERSION = 1;
const HEADER = '# Written by waves promote, rollback, hold and resume. Commit it together with the output of synth.\n';

/** Names are written into a Go template as they are, so they may have only these characters. */
const SAFE_NAME = /^[\w.+-]+$/;
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+][\d:]+)$/;

export interface ParsedReleases {
  readonly units: Readonly<Record<string, UnitRecord>>;
  /** It is absent if the file is missing or empty. */
  readonly document?: Document;
}

/** Checks what the schema cannot: that names and times are well formed, and that each release named is there. */
class RecordChecker {
  constructor(private readonly document: Document) {}

  private fail(message: string, path: Path): never {
    throw new InputError(`${message}. Correct it, or restore the file from Git.`, this.document.locate(path));
  }

  private checkTime(time: string | undefined, path: Path): void {
    if (time !== undefined && !(TIME.test(time) && Date.parse(time) > 0))
      this.fail(`${quote(time)} is not a time such as "2027-01-05T09:30:00Z"`, path);
  }

  private checkNames(names: readonly string[], path: Path): void {
    const index = names.findIndex((name) => !SAFE_NAME.test(name));
    if (index >= 0) this.fail(`${quote(names[index])} is not a valid name`, [...path, index]);
  }

  private checkRelease(tracks: readonly TrackRecord[], name: string | undefined, path: Path): void {
    if (name === undefined || (SAFE_NAME.test(name) && tracks.some((track) => releaseIn(track, name)))) return;
    const known = tracks.flatMap(({ releases = {} }) => Object.keys(releases));
    const hint = didYouMean(name, known).trim();
    this.fail(`${quote(name)} is not among the unit's \`releases\`${hint && ` (${hint})`}`, path);
  }

  private checkTrack(track: TrackRecord, path: Path): void {
    for (const [name, { seen, failed = {} }] of Object.entries(track.releases ?? {})) {
      this.checkTime(seen, [...path, 'releases', name, 'seen']);
      for (const [step, time] of Object.entries(failed))
        this.checkTime(time, [...path, 'releases', name, 'failed', step]);
    }
    for (const [name, step] of Object.entries(track.steps ?? {})) {
      const stepPath = [...path, 'steps', name];
      for (const key of ['release', 'previous', 'next'] as const)
        this.checkRelease([track], step[key], [...stepPath, key]);
      this.checkTime(step.since, [...stepPath, 'since']);
      for (const [index, { release, since, targets }] of (step.batches ?? []).entries()) {
        const batchPath = [...stepPath, 'batches', index];
        this.checkRelease([track], release, [...batchPath, 'release']);
        this.checkTime(since, [...batchPath, 'since']);
        this.checkNames(targets, [...batchPath, 'targets']);
      }
    }
  }

  checkUnit(record: UnitRecord, path: Path): void {
    const components = Object.entries(record.components ?? {});
    this.checkTrack(record, path);
    this.checkTime(record.soaking?.since, [...path, 'soaking', 'since']);
    for (const [name, track] of components) this.checkTrack(track, [...path, 'components', name]);
    const tracks = [record, ...components.map(([, track]) => track)];
    for (const [index, { since, targets = {} }] of (record.holds ?? []).entries()) {
      this.checkTime(since, [...path, 'holds', index, 'since']);
      for (const [release, names] of Object.entries(targets)) {
        const listPath = [...path, 'holds', index, 'targets', release];
        this.checkRelease(tracks, release, listPath);
        this.checkNames(names, listPath);
      }
    }
  }
}

const MERGE_ADVICE =
  'Take the whole file from the branch that is deployed, and run the command that changed it in the other branch again.';

function onlyDocument(name: string, text: string): Document | undefined {
  const conflict = /^<{7} /m.exec(text);
  if (conflict) {
    const line = text.slice(0, conflict.index).split('\n').length;
    throw new InputError(`this is a merge conflict. ${MERGE_ADVICE}`, { file: name, line, column: 1 });
  }
  const { documents, broken } = parseFile(name, text);
  for (const { fault } of broken)
    throw new InputError(`this is not valid YAML: ${fault.message}`, {
      file: name,
      line: fault.line,
      column: fault.column,
    });
  if (documents.length > 1) throw new InputError('this file must be one document', documents[1].locate([]));
  return documents.at(0);
}

/** Parses and checks a releases.yaml. `name` is used in error messages. */
export function parseReleases(name: string, text: string): ParsedReleases {
  const document = onlyDocument(name, text);
  if (!document) return { units: {} };
  const version = dig(document.raw, 'version');
  if (typeof version === 'number' && version > VERSION)
    throw new InputError(
      `this file has format version ${version}, and this version of waves reads only up to ${VERSION}. Upgrade cdk8s-waves.`,
      document.locate(['version']),
    );
  const { units = {} } = conformOrThrow<ReleasesFile>('releases', document.raw, document);
  const checker = new RecordChecker(document);
  for (const [key, record] of Object.entries(units)) checker.checkUnit(record, ['units', key]);
  return { units, document };
}

export function recordIn({ units, document }: ParsedReleases, key: string): Pick<StoredRecord, 'record' | 'at'> {
  const record = dig(units, key) as UnitRecord | undefined;
  return record && document ? { record, at: at(document, 'units', key) } : {};
}

/** A copy with only the named fields that are not empty, in that order. */
function inOrder<T extends object>(value: T, ...fields: (keyof T)[]): Data {
  const isEmpty = (item: unknown): boolean => (isData(item) || Array.isArray(item)) && !unlessEmpty(item);
  return defined(Object.fromEntries(fields.flatMap((field) => (isEmpty(value[field]) ? [] : [[field, value[field]]]))));
}

function byName<T>(map: Readonly<Record<string, T>> = {}): Record<string, T> {
  return Object.fromEntries(sortedBy(Object.entries(map), ([name]) => name));
}

/** What changes in a promotion comes first, and the long sources come last. Steps keep the order of the strategy. */
function trackValue({ steps = {}, releases = {}, rolledBack }: TrackRecord): Data {
  const oldestFirst = Object.entries(byName(releases)).sort(([, a], [, b]) => a.number - b.number);
  const track = {
    steps: mapValues(steps, (step) =>
      inOrder(
        { ...step, batches: step.batches?.map((batch) => inOrder(batch, 'release', 'since', 'targets')) },
        ...(['release', 'since', 'previous', 'next', 'batches'] as const),
      ),
    ),
    rolledBack,
    releases: mapValues(Object.fromEntries(oldestFirst), (release) =>
      inOrder(
        { ...release, runs: ordered(release.runs) },
        'number',
        'frozenFrom',
        'seen',
        'reached',
        'passed',
        'failed',
        'approved',
        'runs',
      ),
    ),
  };
  return inOrder(track, 'steps', 'rolledBack', 'releases');
}

function unitValue(record: UnitRecord): Data {
  const holds = record.holds?.map((hold) => inOrder(hold, 'clusters', 'reason', 'since', 'unless', 'targets'));
  const components = mapValues(byName(record.components), trackValue);
  return {
    ...inOrder({ ...record, holds, components }, 'holds', 'approved', 'soaked', 'skipped', 'soaking', 'components'),
    ...trackValue(record),
  };
}

/** A blank line between units lets Git merge the changes that two branches make to neighbours. */
export function releasesText(units: Readonly<Record<string, UnitRecord>>): string {
  const blocks = Object.entries(byName(units)).map(([key, record]) =>
    writeYaml({ units: { [key]: unitValue(record) } }).replace(/^units:\n/, ''),
  );
  return `${HEADER}version: ${VERSION}\n${blocks.length > 0 ? `units:\n${blocks.join('\n')}` : ''}`;
}
