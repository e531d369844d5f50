import { dig, digList, digText, type Path } from '../../../base/data';
import { quote } from '../../../base/text';
import { labelKeyFault, labelValueFault, namespaceFault } from '../../../kube/names';
import type { PodTemplate } from '../types/rollout';
import type { Refusal } from './refusal';
import { hasGap } from './values';

const POD_PATH = ['spec', 'template', 'spec'];
const LONGEST_PORT_NAME = 15;

interface Item {
  readonly value: unknown;
  readonly name: string;
  readonly path: Path;
}

function itemsOf(holder: unknown, key: string, path: Path): Item[] {
  return digList(holder, key).map((value, index) => ({
    value,
    name: String(dig(value, 'name') ?? ''),
    path: [...path, key, index],
  }));
}

function* validateNames(items: readonly Item[], what: string): Iterable<Refusal> {
  const seen = new Set<string>();
  for (const { name, path } of items) {
    // These names follow the same rule as a namespace's.
    const fault = seen.has(name) ? 'is used twice' : namespaceFault(name);
    seen.add(name);
    if (fault && !hasGap(name))
      yield {
        path: [...path, 'name'],
        message: `has the ${what} name ${quote(name)}, which ${fault}`,
        fix: `choose another name for the ${what}`,
        missing: name === '',
      };
  }
}

function* validateContainer({ value, name, path }: Item, volumes: readonly Item[]): Iterable<Refusal> {
  const container = `the container ${quote(name)}`;
  if (!dig(value, 'image')) yield { path, message: `has no image for ${container}`, fix: 'add `image`', missing: true };
  for (const mount of itemsOf(value, 'volumeMounts', path)) {
    if (!volumes.some((volume) => volume.name === mount.name || hasGap(volume.name)) && !hasGap(mount.name))
      yield {
        path: [...mount.path, 'name'],
        message: `mounts the volume ${quote(mount.name)} in ${container}, and has no such volume`,
        fix: 'add it to `volumes`, or correct the name',
        missing: true,
      };
  }
  for (const port of itemsOf(value, 'ports', path)) {
    if (port.name.length > LONGEST_PORT_NAME && !hasGap(port.name))
      yield {
        path: [...port.path, 'name'],
        message: `has the port name ${quote(port.name)}, which is longer than ${LONGEST_PORT_NAME} characters`,
        fix: 'shorten it',
      };
  }
  for (const variable of itemsOf(value, 'env', path)) {
    if (dig(variable.value, 'value') && dig(variable.value, 'valueFrom'))
      yield {
        path: variable.path,
        message: `gives the variable ${quote(variable.name)} of ${container} both value and valueFrom`,
        fix: 'remove one',
      };
  }
}

/** The controller checks a template as Kubernetes checks a ReplicaSet's. These are the common mistakes among those. */
export function* validatePodTemplate({ metadata, spec }: PodTemplate): Iterable<Refusal> {
  for (const [key, value] of Object.entries(metadata?.labels ?? {})) {
    const keyFault = labelKeyFault(key);
    const fault = keyFault ?? labelValueFault(value);
    if (fault && !hasGap(keyFault ? key : value))
      yield {
        path: ['spec', 'template', 'metadata', 'labels', key],
        message: `has the pod label ${quote(`${key}=${value}`)}, whose ${keyFault ? 'key' : 'value'} ${fault}`,
        fix: 'correct the label',
      };
  }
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
