import { dig, digText, groupBy, uniqueBy } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { type PodNeed, podNeeds } from '../../../kube/pod-needs';
import type { Report } from '../../../model/finding';
import { infoIf } from '../../../model/finding';
import { sharesNamespace } from '../../../model/inventory';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { distinctResources } from '../../../repository/placements';
import { application } from '../../samples';
import type { Contents } from '../contents';
import { compareTurns, type Resource, type Turn, turnTextBeside, withTurns } from '../sync-order';
import { distinctContents } from './synced-contents';
import { SYNC } from './upstream';

/** The custom kinds that start pods and that Argo CD has a health check for, so that a sync waits for their pods. */
const CUSTOM_WORKLOADS = ['Rollout'];

/** What a workload's pods need, with only the first reference to each object. */
function distinctNeeds(workload: Document): PodNeed[] {
  return uniqueBy(podNeeds(workload, CUSTOM_WORKLOADS), ({ kind, name }) => `${kind}/${name}`);
}

function fixFor(kind: string, neededIn: Turn, createdIn: Turn): string {
  if (neededIn.phase === createdIn.phase) return `give the ${kind} the sync wave "${neededIn.wave}" or an earlier one`;
  return kind === 'PersistentVolumeClaim'
    ? 'move this hook to the Sync phase, in the sync wave of the claim. Do not make the claim a hook: by default each sync would then delete it, with its data'
    : `make the ${kind} a hook of the same phase, in an earlier sync wave`;
}

function* needsCreatedLater({ resources, isPartial }: Contents): Iterable<Report> {
  if (!resources.some(({ document }) => podNeeds(document, CUSTOM_WORKLOADS).length > 0)) return;
  const applied = withTurns(resources);
  const byName = groupBy(applied, ({ document }) => `${document.kind}/${document.name}`);
  for (const { document, turn } of applied) {
    for (const need of distinctNeeds(document)) {
      const sameName = byName.get(`${need.kind}/${need.name}`) ?? [];
      const definitions = sameName.filter((other) => sharesNamespace(other.document.namespace, document.namespace));
      const isCreatedInTime = definitions.some((other) => compareTurns(other.turn, turn) <= 0);
      if (definitions.length === 0 || isCreatedInTime) continue;
      const [definition] = definitions;
      yield {
        site: at(document, ...need.path),
        message: `${document.subject}, in ${turnTextBeside(turn, definition.turn)}, needs the ${need.kind} ${quote(need.name)}, which is created later, in ${turnTextBeside(definition.turn, turn)}`,
        related: [{ site: at(definition.document, 'metadata', 'name'), note: 'created later' }],
        fix: fixFor(need.kind, turn, definition.turn),
        ...infoIf(isPartial),
      };
    }
  }
}

const isStorageClass = ({ kind, group }: Document): boolean => kind === 'StorageClass' && group === 'storage.k8s.io';

/** The StorageClasses that a claim may get: the one that it names, or else a default one. */
function classesOf({ raw }: Document, classes: readonly Document[]): Document[] {
  const name = digText(raw, 'spec', 'storageClassName');
  const isDefault = (other: Document): boolean =>
    digText(other.raw, 'metadata', 'annotations', 'storageclass.kubernetes.io/is-default-class') === 'true';
  return classes.filter((other) => (name === undefined ? isDefault(other) : other.name === name));
}

/** A sync waits until a claim is bound, and some classes bind it only once a pod uses it. */
function* claimsBeforeTheirPods({ resources, isPartial }: Contents, allClasses: readonly Document[]): Iterable<Report> {
  if (!resources.some(({ document }) => document.kind === 'PersistentVolumeClaim')) return;
  const applied = withTurns(resources);
  const ownClasses = resources.map(({ document }) => document).filter(isStorageClass);
  for (const { document: claim, turn } of applied) {
    if (claim.kind !== 'PersistentVolumeClaim' || dig(claim.raw, 'spec', 'volumeName')) continue;
    const own = classesOf(claim, ownClasses);
    const classes = own.length > 0 ? own : classesOf(claim, allClasses);
    if (classes.length === 0 || !classes.every(({ raw }) => dig(raw, 'volumeBindingMode') === 'WaitForFirstConsumer'))
      continue;
    const uses = ({ document }: Resource): boolean =>
      sharesNamespace(document.namespace, claim.namespace) &&
      distinctNeeds(document).some(({ kind, name }) => kind === claim.kind && name === claim.name);
    const [first] = applied.filter(uses).sort((a, b) => compareTurns(a.turn, b.turn));
    if (!first || compareTurns(first.turn, turn) <= 0) continue;
    // The default class of another target may be on another cluster.
    const isUnsure = own.length === 0 && digText(claim.raw, 'spec', 'storageClassName') === undefined;
    yield {
      site: at(claim, 'metadata', 'name'),
      message: `${claim.subject}, in ${turnTextBeside(turn, first.turn)}, is bound only once a pod uses it, and ${first.document.subject} is created in ${turnTextBeside(first.turn, turn)}`,
      consequence:
        'On a first install the sync waits forever for the claim, and never creates the pod that would bind it.',
      related: [{ site: at(classes[0], 'volumeBindingMode'), note: 'waits for a pod' }],
      fix: `put the claim in the same phase and sync wave as ${first.document.subject}`,
      onlyWarnsInSynth: true,
      ...infoIf(isPartial || isUnsure),
    };
  }
}

/** An Application with a ServiceAccount, and a Job that needs it and is a hook of the given phase. */
function migrationFiles(phase: string): ExampleFiles {
  return {
    'api/all.yaml': `apiVersion: v1
kind: ServiceAccount
metadata: { name: migrator }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate, annotations: { argocd.argoproj.io/hook: ${phase} } }
spec: { template: { spec: { serviceAccountName: migrator } } }
`,
    'api.yaml': application('api', '', 'api'),
  };
}

export const rule: Rule = {
  id: 'wave/needs-later',
  severity: 'error',
  summary:
    'a hook or workload that needs a ServiceAccount, ConfigMap, Secret or PersistentVolumeClaim which the same sync creates later, or a claim that waits for a pod of a later sync wave',
  consequence: 'On a first install its pods cannot start, so the sync waits forever and never creates what they need.',
  fix: 'create the needed object in the same phase and sync wave, or earlier',
  details:
    'If a patch may still change the phase or sync wave of either object, the finding is info. An object that a controller makes, such as the Secret of an ExternalSecret, is not followed.',
  upstream: SYNC,
  examples: () => [
    {
      files: migrationFiles('PreSync'),
      repair: [
        '{ name: migrator }',
        '{ name: migrator, annotations: { argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/sync-wave: "-1" } }',
      ],
    },
  ],
  nearMisses: () => [
    {
      why: 'A Sync hook is applied together with the other resources of its sync wave, so the ServiceAccount exists in time.',
      files: migrationFiles('Sync'),
    },
  ],
  *check(repository) {
    const classes = distinctResources(repository).filter(isStorageClass);
    for (const contents of distinctContents(repository)) {
      yield* needsCreatedLater(contents);
      yield* claimsBeforeTheirPods(contents, classes);
    }
  },
};
