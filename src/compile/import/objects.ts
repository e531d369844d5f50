import { canonical, type Data, defined, dig, unlessEmpty } from '../../core/data';
import type { KubernetesObject } from '../../core/kubernetes';
import type { Manifest } from '../../core/manifest';
import { pathText } from '../../core/text';
import { literal, type Program } from './program';

/** Fields that the schema refuses cannot be props. */
export function reportFaults({ document, faults }: Manifest<unknown>, program: Program): void {
  for (const { kind, path } of faults)
    program.differences.push(
      `${document.subject}: ${pathText(path)} is ${kind === 'missing' ? 'required, and is written empty' : 'not valid, and is left out'}`,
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
    labels: unlessEmpty(labels),
    annotations: unlessEmpty(annotations),
    finalizers: unlessEmpty(finalizers),
  });
}

/** Declares a construct, with a patch for each field of the spec that its props would not give back as it was. */
export function declare(construct: string, wanted: object, lowered: object, program: Program): void {
  const patches = Object.keys({ ...wanted, ...lowered })
    .filter((key) => canonical(dig(wanted, key)) !== canonical(dig(lowered, key)))
    .map(
      (key) =>
        `${program.use('JsonPatch')}.${dig(wanted, key) === undefined ? `remove('/spec/${key}')` : `add('/spec/${key}', ${literal(dig(wanted, key))})`}`,
    );
  program.add(
    patches.length === 0
      ? construct
      : `${program.use('ApiObject')}.of(${construct}).addJsonPatch(${patches.join(', ')})`,
  );
}
