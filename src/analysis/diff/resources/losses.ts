// Which resources run pods or hold data, so that deleting one is a loss.
import { cached, groupBy } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import { groupKindOf, isBuiltIn } from '../../../kube/scope';
import { kindsOf } from '../../../repository/manifests';
import type { Sides } from '../../../repository/sides';
import { unitGraphOf } from '../../units';
import { specsOf, templateOf } from '../pairs';

const PRECIOUS_KINDS = new Set([
  ...['Pod', 'ReplicationController', 'PersistentVolumeClaim', 'PersistentVolume', 'Namespace'].map(
    (kind) => `/${kind}`,
  ),
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].flatMap((kind) => [`apps/${kind}`, `extensions/${kind}`]),
  'batch/Job',
  'batch/CronJob',
  'apiextensions.k8s.io/CustomResourceDefinition',
]);

export function isPreciousBuiltIn(resource: Pick<Document, 'group' | 'kind'>): boolean {
  return PRECIOUS_KINDS.has(groupKindOf(resource));
}

export type LossTest = (resource: Document) => boolean;

export const lossTestFor = cached(({ before, after }: Sides): LossTest => {
  // The new list counts, so that one pull request can both declare a kind disposable and remove an object of it.
  const disposable = new Set(after.settings.disposable);
  const unitsByDocument = groupBy(unitGraphOf(before).units, ({ document }) => document);
  const deployingKinds = kindsOf(before).filter(({ options }) => options.deploysOthers);
  return (resource) => {
    const { kind, group } = resource;
    if (isBuiltIn(resource)) return isPreciousBuiltIn(resource);
    const specs = unitsByDocument.get(resource)?.flatMap((unit) => specsOf(unit) ?? [templateOf(unit)]);
    if (specs?.some(({ cascades }) => cascades)) return true;
    // Such an object has nothing of its own to lose.
    if (specs && deployingKinds.some((deploying) => deploying.has(resource))) return false;
    return !disposable.has(kind) && !disposable.has(`${kind}.${group}`);
  };
});

/** A Job runs once, so it is normal for a release to replace it. */
export function isJob(resource: Document): boolean {
  return groupKindOf(resource) === 'batch/Job';
}

/** The name of a Job without the version or the hash that tells one run from the next. */
export function jobSeriesOf({ name }: Document): string {
  const parts = name.split(/[-.]/);
  const lastWord = parts.findLastIndex((part) => !/\d/.test(part));
  return parts.slice(0, Math.max(lastWord, 0) + 1).join('-');
}
