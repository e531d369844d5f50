// Where the workloads of an Application, a set or a stack are written, and which earlier releases stay beside them.

import { cached, sorted, unique } from '../../src/base/data';
import { at } from '../../src/base/position';
import { quote, shellWord } from '../../src/base/text';
import { inFolder, joinPath, parentPath } from '../../src/base/tree';
import type { FrozenSource } from '../../src/engines/argocd/frozen-source';
import type { WorkloadPlace } from '../../src/engines/argocd/lower/set-context';
import {
  byStepFolder,
  digestOf,
  ownerInFolderName,
  readWorkload,
  releaseFolder,
  WORKLOADS_FOLDER,
  type WorkloadFiles,
} from '../../src/engines/argocd/workload-folders';
import type { UnitRecord } from '../../src/model/release-record';
import { heldReleases, NO_COMPONENT, releasesInStep, trackIn } from '../../src/model/release-tracks';
import type { ReleaseContext } from '../../src/model/releasing';
import { EarlierOutput } from '../../src/synth/earlier-output';
import { hasHeader } from '../../src/synth/output-folder';
import { destinationOfApp } from '../internal/environment';
import { toPathPart } from '../internal/output-location';
import type { Pass } from '../internal/pass';
import { OUTPUT_LOCATION, type PlacedFiles } from '../internal/roles';
import type { ArgoNode, Written } from './nodes';
import type { Workload } from './workload';
import { contentsOf, filesOf, versionOf, type WorkloadSteps } from './workload-contents';

/** The output for the workload of an Application, of a set, or of one component. */
export interface WorkloadOutput extends PlacedFiles {
  /** It is absent if the app does not say where its output is committed. */
  readonly place?: WorkloadPlace;
  /** The folders of earlier releases. Their files are among `extraFiles`. */
  readonly frozenFolders: readonly string[];
}

/** What the workload belongs to. */
export interface WorkloadUnit extends WorkloadSteps {
  readonly node: ArgoNode;
  readonly component: string;
  readonly releases?: ReleaseContext;
}

const NO_OUTPUT: WorkloadOutput = { placements: [], extraFiles: new Map(), folders: [], frozenFolders: [] };

/** The name of an object has no underscore, so those of two owners cannot give one folder. */
function baseFolderOf({ node, component }: WorkloadUnit): string {
  const owner = ownerInFolderName(node.name, node.object.metadata.namespace);
  return `${WORKLOADS_FOLDER}/${toPathPart(component === NO_COMPONENT ? owner : `${owner}_${component}`)}`;
}

const earlierOutputOf = cached(
  (pass: Pass) => new EarlierOutput(destinationOfApp(pass), OUTPUT_LOCATION.of(pass.app)?.path ?? ''),
);

/** Only files that have the release's digest count, so an edit to its folder never reaches a cluster through synth. */
function findRelease(pass: Pass, folder: string, digest: string): WorkloadFiles | undefined {
  for (const output of earlierOutputOf(pass).versionsWith(folder)) {
    const files = new Map([...readWorkload(output, folder)].filter(([, text]) => hasHeader(text)));
    if (digestOf(files) === digest) return files;
  }
  return undefined;
}

/** The digests of the workloads that releases.yaml has, each with whether a target runs it. */
function recordedDigests(record: UnitRecord | undefined, component: string): Map<string, boolean> {
  const { releases = {}, steps = {} } = trackIn(record, component) ?? {};
  const inUse = new Set([...Object.values(steps).flatMap(releasesInStep), ...heldReleases(record).values()]);
  const digests = new Map<string, boolean>();
  for (const [name, { runs }] of Object.entries(releases)) {
    const { workload } = runs as FrozenSource;
    if (workload) digests.set(workload.digest, digests.get(workload.digest) || inUse.has(name));
  }
  return digests;
}

function reportLostRelease(
  pass: Pass,
  { owner }: Workload,
  unit: WorkloadUnit,
  folder: string,
  isInUse: boolean,
): void {
  const replace = `waves promote ${shellWord(unit.node.name)} --unchecked --all-at-once`;
  pass.report({
    rule: 'synth/invalid',
    severity: isInUse ? 'error' : 'warning',
    site: at(owner.declaration),
    message: `${folder}, an earlier release of ${owner.declaration.subject}, is missing or edited in the output, and Git does not have it`,
    consequence: isInUse
      ? 'The source has changed since, so synth cannot write it again, and some targets still run it.'
      : 'No target runs it now, but it can no longer be promoted or rolled back to.',
    fix: `restore the folder; in a shallow clone, fetch the whole history${isInUse ? `. To give every step the declared workload instead, run \`${replace}\`` : ''}`,
  });
}

/** The files of each release in releases.yaml, by its folder, except those of the release that is declared now. */
function earlierReleases(
  pass: Pass,
  workload: Workload,
  unit: WorkloadUnit,
  declaredDigest: string,
): Map<string, WorkloadFiles> {
  const found = new Map<string, WorkloadFiles>();
  for (const [digest, isInUse] of recordedDigests(unit.releases?.record, unit.component)) {
    if (digest === declaredDigest) continue;
    const folder = releaseFolder(baseFolderOf(unit), toPathPart(digest));
    const files = findRelease(pass, folder, digest);
    if (files) found.set(folder, files);
    else reportLostRelease(pass, workload, unit, folder, isInUse);
  }
  return found;
}

/** A frozen release has no folder for a step that was added later, so its targets get the objects of another step. */
function checkNewSteps(
  pass: Pass,
  { owner }: Workload,
  unit: WorkloadUnit,
  earlier: ReadonlyMap<string, WorkloadFiles>,
): void {
  const track = trackIn(unit.releases?.record, unit.component);
  const declared = new Set(unit.steps.map(({ name }) => toPathPart(name)));
  const lacksStep = (release: string, step: string): boolean => {
    const { workload } = (track?.releases?.[release]?.runs ?? {}) as FrozenSource;
    if (!workload?.subfolder) return false;
    const files = earlier.get(releaseFolder(baseFolderOf(unit), toPathPart(workload.digest)));
    if (!files) return false;
    const subfolders = unique([...files.keys()].map(parentPath));
    // If one of its folders has no step any more, the step may only have been renamed.
    return !subfolders.includes(toPathPart(step)) && subfolders.every((name) => declared.has(name));
  };
  for (const [step, stored] of Object.entries(track?.steps ?? {})) {
    if (!releasesInStep(stored).some((release) => lacksStep(release, step))) continue;
    pass.report({
      rule: 'synth/invalid',
      severity: 'warning',
      site: at(owner.declaration),
      about: `step ${step}`,
      message: `step ${quote(step)} of ${owner.declaration.subject} runs a release that is older than the step`,
      consequence: 'Its targets get the objects of the step that selected them then, or else of the last step.',
      fix: `if those are wrong for it, run \`waves promote ${shellWord(unit.node.name)}\` until it has the declared workload, and only then add its clusters`,
    });
  }
}

export function workloadOutputOf(pass: Pass, workload: Workload, unit: WorkloadUnit): WorkloadOutput {
  const { repoURL, path: outputPath = '', branch = 'HEAD' } = OUTPUT_LOCATION.of(pass.app) ?? {};
  if (!repoURL || !(workload.exists || unit.releases)) return NO_OUTPUT;
  const base = baseFolderOf(unit);
  const contents = workload.exists ? contentsOf(pass, workload, unit) : undefined;
  const digest = contents && unit.releases ? digestOf(filesOf(pass, contents)) : '';
  const earlier = earlierReleases(pass, workload, unit, digest);
  checkNewSteps(pass, workload, unit, earlier);
  const ofEarlier = [...earlier].flatMap(([folder, files]) => [...inFolder(folder, files)]);
  const source = { repoURL, path: joinPath(outputPath, base), targetRevision: branch };
  const frozenFolders = sorted(earlier.keys());
  if (!contents) return { ...NO_OUTPUT, place: { source }, extraFiles: new Map(ofEarlier), frozenFolders };

  const { subfolders, placements, extraFiles } = contents;
  const unreleased = subfolders ? byStepFolder(base) : base;
  const folder = unit.releases ? releaseFolder(base, digest) : unreleased;
  return {
    place: { source, declared: { subfolders, digest, version: versionOf(pass, contents) } },
    placements: placements.map(({ file, objects }) => ({ file: `${folder}/${file}`, objects })),
    extraFiles: new Map([...ofEarlier, ...inFolder(folder, extraFiles)]),
    folders: [{ declaration: workload.owner.declaration, construct: unit.node.construct, path: folder }],
    frozenFolders,
  };
}

/** The output of several components as one. */
export function joinOutputs(outputs: readonly PlacedFiles[]): PlacedFiles {
  return {
    placements: outputs.flatMap(({ placements }) => placements),
    extraFiles: new Map(outputs.flatMap(({ extraFiles }) => [...extraFiles])),
    folders: outputs.flatMap(({ folders }) => folders),
  };
}

/** All that synth writes for a workload, in any step and release. It is undefined if that is nothing. */
export function writtenIn({ place, placements, extraFiles: files }: WorkloadOutput): Written | undefined {
  if (place?.declared) return { placements, files, subfolders: [...(place.declared.subfolders?.values() ?? [])] };
  return files.size > 0 ? { placements, files, isPartial: true } : undefined;
}
