// Finds the images, charts and revisions that go from one version to another.
import { cached, dig, digList, digText, nodesIn, type Path, toList, unique } from '../../base/data';
import { pathText } from '../../base/text';
import { baseName } from '../../base/tree';
import { isKustomization } from '../../kube/kustomize';
import type { Document } from '../../kube/manifest';
import type { SourceVersion } from '../../model/deployer';
import type { ValueEdit, VersionEdit } from '../../model/resource-change';
import type { IndexedRepository } from '../../repository/repository';
import { isUnprintable } from './fields';
import type { TargetOutcome } from './resources';

/** Enough of a digest to tell two images apart. */
const DIGEST_LENGTH = 'sha256:'.length + 12;

function parseImage(reference: string): { name: string; version: string } {
  // An entry of kustomize's `images` may start with the name that it replaces.
  const [image, digest] = reference.replace(/^[^=]*=/, '').split(/@(?=sha\d+:)/);
  const [, name, tag] = /^(.*?)(?::([\w][\w.-]*))?$/s.exec(image) ?? [];
  return { name, version: [tag, digest?.slice(0, DIGEST_LENGTH)].filter(Boolean).join('@') || 'latest' };
}

function namesImage(path: Path): boolean {
  return /^image(Name)?$/.test(String(path.at(-1))) || (path.at(-2) === 'images' && typeof path.at(-1) === 'number');
}

/** In Helm values, the tag of an image usually has a field of its own. */
function taggedImage(path: Path): string | undefined {
  const text = pathText(path).replace(/\["([\w.-]+)"\]/g, '.$1');
  return /(?:^|\.)(?:values|valuesObject|parameters)\.(.*image[\w-]*)\.tag(?:\.value)?$/i.exec(text)?.[1];
}

function imageEdit({ path, before, after }: ValueEdit): VersionEdit | undefined {
  const isScalar = (value: unknown): boolean => typeof value === 'string' || typeof value === 'number';
  if (![before, after].every(isScalar)) return undefined;
  const field = taggedImage(path);
  if (!field && !namesImage(path)) return undefined;
  if ([before, after].some(isUnprintable)) return undefined;
  if (field) return { type: 'image', name: field, before: String(before), after: String(after) };
  const old = parseImage(String(before));
  const now = parseImage(String(after));
  const oldText = old.name === now.name ? old.version : `${old.name}:${old.version}`;
  return { type: 'image', name: now.name, before: oldText, after: now.version };
}

export const imageEdits = cached((edits: readonly ValueEdit[]): VersionEdit[] =>
  edits.flatMap((edit) => imageEdit(edit) ?? []),
);

/** Entries with one name are matched in their order. */
function editsAmong(old: readonly SourceVersion[], now: readonly SourceVersion[]): VersionEdit[] {
  const unmatched = [...old];
  return now.flatMap(({ type, name, version }) => {
    const index = unmatched.findIndex((other) => other.type === type && other.name === name);
    const [earlier] = index < 0 ? [] : unmatched.splice(index, 1);
    return earlier && earlier.version !== version ? { type, name, before: earlier.version, after: version } : [];
  });
}

/** The chart that a Chart.yaml describes and its dependencies, or the charts of a kustomization. */
function chartsIn(repository: IndexedRepository, file: string): SourceVersion[] {
  const raw = repository.documentsIn(file)[0]?.raw;
  const charts = isKustomization(file) ? digList(raw, 'helmCharts') : [raw, ...digList(raw, 'dependencies')];
  return charts.flatMap((chart) => {
    const name = digText(chart, 'name');
    const version = dig(chart, 'version');
    return name && version ? { type: 'chart', name, version: String(version) } : [];
  });
}

/** The new versions that one target gets. `specEdits` are the edits to its own fields. */
export function versionEditsOf(
  outcome: TargetOutcome,
  specEdits: readonly ValueEdit[],
  isUnit: (resource: Document) => boolean,
): VersionEdit[] {
  const { target, inputs, effects, isCompared } = outcome;
  const { deployer, before, after } = target;
  if (!before || !after) return [];
  const chartFiles = inputs.touchedFiles().filter((file) => baseName(file) === 'Chart.yaml' || isKustomization(file));
  // A resource that is a unit reports its versions itself, with its own steps.
  const ownEffects = effects.filter((effect) => !toList(effect.after).some(isUnit));
  return [
    ...editsAmong(deployer.versionsOf(before.spec), deployer.versionsOf(after.spec)),
    ...chartFiles.flatMap((file) => editsAmong(chartsIn(before.repository, file), chartsIn(after.repository, file))),
    ...(isCompared ? ownEffects.flatMap(({ edits }) => imageEdits(edits)) : imageEdits(specEdits)),
  ];
}

const IMAGE_REFERENCE = /^([\w.-]+:\d+\/)?[a-z\d][a-z\d._/-]*(:\w[\w.-]*)?(@sha\d+:[\da-f]+)?$/;

/** The images that a resource runs, as they are written. A key `image` in the data of a Secret is not one. */
export function imageReferencesIn({ raw }: Document): string[] {
  return nodesIn(raw).flatMap(([value, path]) => {
    const isImage = path.at(-1) === 'image' && !path.some((key) => key === 'data' || key === 'stringData');
    if (!isImage || typeof value !== 'string' || value === '') return [];
    // The image `valkey:8` looks like a key with its value.
    const isOfContainer = /containers$/i.test(String(path.at(-3))) && IMAGE_REFERENCE.test(value);
    return isOfContainer || !isUnprintable(value) ? value : [];
  });
}

/** Each image that some resources run, as its name and version. */
export function imagesIn(resources: readonly Document[]): string[] {
  return unique(resources.flatMap(imageReferencesIn))
    .map(parseImage)
    .map(({ name, version }) => `${name} ${version}`);
}
