import { canonical, type Data, defined, dig, unlessEmpty } from '../base/data';
import { pathText } from '../base/text';
import type { Document, Manifest } from '../kube/manifest';
import type { KubernetesObject } from '../kube/types';
import { type Code, literal, type Program } from '../model/program';
import { reportLargeNumbers } from './import-numbers';

/** Reports what the import cannot keep: fields that the schema rejects, and numbers that are too large. */
export function reportFaults({ document, faults }: Manifest<unknown>, program: Program): void {
  reportLargeNumbers(document, program);
  for (const { kind, path } of faults) {
    const outcome = kind === 'missing' ? 'is required, and is given an empty value' : 'is not valid, and is left out';
    program.differences.push(`${document.subject}: ${pathText(path)} ${outcome}`);
  }
}

/** cdk8s drops a null and a key `__proto__` from props, and rejects a key `constructor`. A patch keeps them. */
function needsPatch(value: unknown): boolean {
  if (typeof value !== 'object') return false;
  if (value === null) return true;
  return Object.entries(value).some(([key, item]) => key === 'constructor' || key === '__proto__' || needsPatch(item));
}

function jsonPatchAdd(path: string, value: unknown, program: Program): string {
  return `${program.use('JsonPatch')}.add(${literal(path)}, ${literal(value)})`;
}

/** The patches for the labels and annotations that `metadataProps` leaves out. */
export function metadataPatches({ value }: Manifest<KubernetesObject>, program: Program): string[] {
  return (['labels', 'annotations'] as const)
    .filter((field) => needsPatch(value.metadata[field]))
    .map((field) => jsonPatchAdd(`/metadata/${field}`, value.metadata[field], program));
}

/** Adds a statement that creates a construct and applies `patches` to it. `construct` is an expression. */
export function addPatched(construct: string, patches: readonly string[], program: Program): void {
  if (patches.length === 0) program.add(construct);
  else program.add(`${program.use('ApiObject')}.of(${construct}).addJsonPatch(${patches.join(', ')})`);
}

/** The props for an object's metadata. The name is left out if it equals `id`, and the namespace if it is the default. */
export function metadataProps(
  { document, value }: Manifest<KubernetesObject>,
  id: string,
  defaultNamespace: string | undefined,
  program: Program,
): Data {
  const { name, namespace = '', labels, annotations, finalizers, ...others } = value.metadata;
  const leftOut = [
    ...Object.keys(others).map((key) => `metadata.${key}`),
    ...['status', 'operation'].filter((key) => dig(value, key)),
  ];
  if (leftOut.length > 0)
    program.differences.push(`${document.subject}: ${leftOut.join(', ')} are set by the cluster, and are left out`);
  return defined({
    name: name === id ? undefined : name,
    namespace: namespace === (defaultNamespace ?? '') ? undefined : namespace,
    labels: needsPatch(labels) ? undefined : unlessEmpty(labels),
    annotations: needsPatch(annotations) ? undefined : unlessEmpty(annotations),
    finalizers: unlessEmpty(finalizers),
  });
}

/** Declares a construct, with a patch for each field of the spec that differs from `lowered`, the spec that its props produce. */
export function declare(
  construct: string,
  manifest: Manifest<KubernetesObject & { spec: object }>,
  lowered: object,
  program: Program,
): void {
  const original = manifest.value.spec;
  const patchFor = (key: string): string => {
    const value = dig(original, key);
    if (value === undefined) return `${program.use('JsonPatch')}.remove('/spec/${key}')`;
    return jsonPatchAdd(`/spec/${key}`, value, program);
  };
  const patches = Object.keys({ ...original, ...lowered })
    .filter((key) => canonical(dig(original, key)) !== canonical(dig(lowered, key)))
    .map(patchFor);
  addPatched(construct, [...metadataPatches(manifest, program), ...patches], program);
}

/** Declares an object for which waves has no construct. */
export function importPlainObject(document: Document, chart: Code, program: Program): void {
  reportLargeNumbers(document, program);
  const fields = Object.entries(document.raw as Data);
  const props = Object.fromEntries(fields.filter(([, value]) => !needsPatch(value)));
  const patches = fields
    .filter(([, value]) => needsPatch(value))
    .map(([key, value]) => jsonPatchAdd(`/${key}`, value, program));
  // Synth reads the name before it applies patches.
  const metadata = props.metadata ?? defined({ name: document.name, namespace: document.namespace });
  const id = program.free(chart.text, document.name);
  addPatched(program.construct('ApiObject', chart, id, { ...props, metadata }), patches, program);
}
