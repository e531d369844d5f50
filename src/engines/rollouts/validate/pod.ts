import { dig, digList, digText, type Path } from '../../../base/data';
import { quote } from '../../../base/text';
import { labelKeyFault, labelValueFault, namespaceFault } from '../../../kube/names';
import type { Labels } from '../../../kube/types';
import type { PodTemplate } from '../types/rollout';
import type { Refusal } from './refusal';
import { hasPlaceholder } from './values';

const POD_PATH = ['spec', 'template', 'spec'];
const MAX_PORT_NAME_LENGTH = 15;

/** An entry of a list in the pod spec, such as a container, volume or port. */
interface Item {
  readonly value: unknown;
  readonly name: string;
  readonly path: Path;
}

function itemsOf(parent: unknown, key: string, path: Path): Item[] {
  return digList(parent, key).map((value, index) => ({
    value,
    name: String(dig(value, 'name') ?? ''),
    path: [...path, key, index],
  }));
}

function* validateNames(items: readonly Item[], noun: string): Iterable<Refusal> {
  const seen = new Set<string>();
  for (const { name, path } of items) {
    // These names follow the same rule as a namespace's.
    const fault = seen.has(name) ? 'is used twice' : namespaceFault(name);
    seen.add(name);
    if (fault && !hasPlaceholder(name))
      yield {
        path: [...path, 'name'],
        message: `has the ${noun} name ${quote(name)}, which ${fault}`,
        fix: `choose another name for the ${noun}`,
        missing: name === '',
      };
  }
}

function* validateContainer({ value, name, path }: Item, volumes: readonly Item[]): Iterable<Refusal> {
  const container = `the container ${quote(name)}`;
  if (!dig(value, 'image')) yield { path, message: `has no image for ${container}`, fix: 'add `image`', missing: true };
  for (const mount of itemsOf(value, 'volumeMounts', path)) {
    const mayHaveVolume = volumes.some((volume) => volume.name === mount.name || hasPlaceholder(volume.name));
    if (!mayHaveVolume && !hasPlaceholder(mount.name))
      yield {
        path: [...mount.path, 'name'],
        message: `mounts the volume ${quote(mount.name)} in ${container}, and has no such volume`,
        fix: 'add it to `volumes`, or correct the name',
        missing: true,
      };
  }
  for (const port of itemsOf(value, 'ports', path)) {
    if (port.name.length > MAX_PORT_NAME_LENGTH && !hasPlaceholder(port.name))
      yield {
        path: [...port.path, 'name'],
        message: `has the port name ${quote(port.name)}, which is longer than ${MAX_PORT_NAME_LENGTH} characters`,
        fix: 'shorten it',
      };
  }
  for (const variable of itemsOf(value, 'env', path)) {
    if (dig(variable.value, 'value') && dig(variable.value, 'valueFrom'))
      yield {
        path: variable.path,
        message: `gives the variable ${quote(variable.name)} of ${container} both value and valueFrom`,
        fix: 'remove one of them',
      };
  }
}

function* validateLabels(labels: Labels): Iterable<Refusal> {
  for (const [key, value] of Object.entries(labels)) {
    const keyFault = labelKeyFault(key);
    const fault = keyFault ?? labelValueFault(value);
    const invalidText = keyFault ? key : value;
    if (!fault || hasPlaceholder(invalidText)) continue;
    const label = quote(`${key}=${value}`);
    const part = keyFault ? 'key' : 'value';
    yield {
      path: ['spec', 'template', 'metadata', 'labels', key],
      message: `has the pod label ${label}, whose ${part} ${fault}`,
      fix: 'correct the label',
    };
  }
}

/** The controller validates a pod template as Kubernetes does for a ReplicaSet. This checks only the common mistakes. */
export function* validatePodTemplate({ metadata, spec }: PodTemplate): Iterable<Refusal> {
  yield* validateLabels(metadata?.labels ?? {});
  const restartPolicy = digText(spec, 'restartPolicy');
  if (restartPolicy && restartPolicy !== 'Always')
    yield {
      path: [...POD_PATH, 'restartPolicy'],
      message: `has the restartPolicy ${quote(restartPolicy)}`,
      fix: 'remove it; the pods of a Rollout always restart',
    };
  if (typeof dig(spec, 'activeDeadlineSeconds') === 'number')
    yield {
      path: [...POD_PATH, 'activeDeadlineSeconds'],
      message: 'has activeDeadlineSeconds in its pod template',
      fix: 'remove it; the pods of a Rollout cannot have a deadline',
    };
  const containers = [...itemsOf(spec, 'containers', POD_PATH), ...itemsOf(spec, 'initContainers', POD_PATH)];
  const volumes = itemsOf(spec, 'volumes', POD_PATH);
  yield* validateNames(containers, 'container');
  yield* validateNames(volumes, 'volume');
  for (const container of containers) yield* validateContainer(container, volumes);
}
