import { groupBy } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { type PodNeed, podNeeds } from '../../../kube/pod-needs';
import type { Report } from '../../../model/finding';
import { infoIf } from '../../../model/finding';
import { sharesNamespace } from '../../../model/inventory';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { application } from '../../samples';
import { type Contents, contentsOf } from '../contents';
import { APPLICATION } from '../kinds';
import { expandedSets } from '../read-sets';
import { compareTurns, type Turn, turnText, withTurns } from '../sync-order';
import { SYNC } from './upstream';

/** The custom kinds that start pods and that Argo CD has a health check for, so that a sync waits for their pods. */
const CUSTOM_WORKLOADS = ['Rollout'];

/** What a workload's pods need, with only the first reference to each object. */
function distinctNeeds(workload: Document): PodNeed[] {
  const references = groupBy(podNeeds(workload, CUSTOM_WORKLOADS), ({ kind, name }) => `${kind}/${name}`);
  return [...references.values()].map(([first]) => first);
}

function fixFor(kind: string, neededIn: Turn, createdIn: Turn): string {
  if (neededIn.phase < createdIn.phase) return `make the ${kind} a hook of the same phase, in an earlier sync wave`;
  return `give the ${kind} the sync wave "${neededIn.wave}" or an earlier one`;
}

function* needsCreatedLater({ resources, isPartial }: Contents): Iterable<Report> {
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
        message: `${document.subject}, in ${turnText(turn)}, needs the ${need.kind} ${quote(need.name)}, which is created in ${turnText(definition.turn)}`,
        related: [{ site: at(definition.document, 'metadata', 'name'), note: 'created later' }],
        fix: fixFor(need.kind, turn, definition.turn),
        ...infoIf(isPartial),
      };
    }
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
    'a hook or workload that needs a ServiceAccount, ConfigMap, Secret or PersistentVolumeClaim which the same sync creates later',
  consequence: 'On a first install its pods cannot start, so the sync waits forever and never creates what they need.',
  fix: 'create the needed object in the same phase and sync wave, or earlier',
  details: 'If a patch may still change the phase or sync wave of either object, the finding is info.',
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
    const written = repository.objects(APPLICATION).map(({ value }) => value);
    const generated = expandedSets(repository).flatMap(({ applications }) =>
      applications.map(({ application }) => application),
    );
    const distinctContents = new Set([...written, ...generated].map(({ spec }) => contentsOf(repository, spec)));
    for (const contents of distinctContents) yield* needsCreatedLater(contents);
  },
};
