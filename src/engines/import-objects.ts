import { canonical, type Data, defined, dig, unlessEmpty } from '../base/data';
import { pathText } from '../base/text';
import type { Document, Manifest } from '../kube/manifest';
import type { KubernetesObject } from '../kube/types';
import { type Code, literal, type Program } from '../model/program';
import { reportLargeNumbers } from './import-numbers';

/** Fields that the schema refuses cannot be props, and some numbers cannot be kept. */
export function reportFaults({ document, faults }: Manifest<unknown>, program: Program): void {
  reportLargeNumbers(document, program);
  for (const { kind, path } of faults)
    program.differences.push(
      `${document.subject}: ${pathText(path)} is ${kind === 'missing' ? 'required, and is written empty' : 'not valid, and is left out'}`,
    );
}

/** cdk8s drops a null and a key `__proto__` from props, and refuses a key `constructor`. A patch keeps them. */
function needsPatch(value: unknown): boolean {
  if (typeof value !== 'object') return false;
  if (value === null) return true;
  return Object.entries(value).some(([key, item]) => key === 'constructor' || key === '__proto__' || needsPatch(item));
}

function addition(path: string, value: unknown, program: Program): string {
  return `${program.use('JsonPatch')}.add(${literal(path)}, ${literal(value)})`;
}

/** The patches for the labels and annotations that `metadataProps` leaves out. */
export function metadataPatches({ value }: Manifest<KubernetesObject>, program: Program): string[] {
  return (['labels', 'annotations'] as const)
    .filter((field) => needsPatch(value.metadata[field]))
    .map((field) => addition(`/metadata/${field}`, value.metadata[field], program));
}

/** Adds a statement for `construct`, which is code that gives one. */
export function addPatched(construct: string, patches: readonly string[], program: Program): void {
  program.add(
    patches.length === 0
      ? construct
      : `${program.use('ApiObject')}.of(${construct}).addJsonPatch(${patches.join(', ')})`,
  );
}

/** The props for an object's metadata, under a construct with this id. */
export function metadataProps(
  { document, value }: Manifest<KubernetesObject>,
  id: string,
  usualNamespace: string | undefined,
  program: Program,
): Data {
  const { name, namespace = '', labels, annotations, finalizers, ...others } = value.metadata;
  const lost = [
    ...Object.keys(others).map((key) => `metadata.${key}`),
    ...['status', 'operation'].filter((key) => dig(value, key)),
  ];
  if (lost.length > 0)
    program.differences.push(`${document.subject}: ${lost.join(', ')} belong to the cluster, and are left out`);
  return defined({
    name: name === id ? undefined : name,
    namespace: namespace === (usualNamespace ?? '') ? undefined : namespace,
    labels: needsPatch(labels) ? undefined : unlessEmpty(labels),
    annotations: needsPatch(annotations) ? undefined : unlessEmpty(annotations),
    finalizers: unlessEmpty(finalizers),
  });
}

/** Declares a construct, with a patch for each field of the spec that its props would not give back as it was. */
export function declare(
  construct: string,
  manifest: Manifest<KubernetesObject & { spec: object }>,
  lowered: object,
  program: Program,
): void {
  const wanted = manifest.value.spec;
  const patches = Object.keys({ ...wanted, ...lowered })
    .filter((key) => canonical(dig(wanted, key)) !== canonical(dig(lowered, key)))
    .map((key) =>
      dig(wanted, key) === undefined
        ? `${program.use('JsonPatch')}.remove('/spec/${key}')`
        : addition(`/spec/${key}`, dig(wanted, key), program),
    );
  addPatched(construct, [...metadataPatches(manifest, program), ...patches], program);
}

/** Declares an object for which we have no construct of our own. */
export function importPlainObject(document: Document, chart: Code, program: Program): void {
  reportLargeNumbers(document, program);
  const fields = Object.entries(document.raw as Data);
  const props = Object.fromEntries(fields.filter(([, value]) => !needsPatch(value)));
  const patches = fields
    .filter(([, value]) => needsPatch(value))
    .map(([key, value]) => addition(`/${key}`, value, program));
  // Synth reads the name before it applies patches.
  const metadata = props.metadata ?? defined({ name: document.name, namespace: document.namespace });
  const id = program.free(chart.text, document.name);
  addPatched(program.construct('ApiObject', chart, id, { ...props, metadata }), patches, program);
}
