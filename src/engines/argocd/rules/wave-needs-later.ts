import { groupBy } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import { podNeeds } from '../../../kube/pod-needs';
import type { Report } from '../../../model/finding';
import { infoIf } from '../../../model/finding';
import { sharesNamespace } from '../../../model/inventory';
import type { Rule } from '../../../model/rule';
import { application } from '../../samples';
import { type Contents, contentsOf } from '../contents';
import { APPLICATION } from '../kinds';
import { expandedSets } from '../read-sets';
import { compareTurns, turnOf, turnText } from '../sync-order';
import { SYNC } from './upstream';

function* judge({ resources, partial }: Contents): Iterable<Report> {
  const timed = resources.flatMap((resource) =>
    [turnOf(resource) ?? []].flat().map((turn) => ({ document: resource.document, turn })),
  );
  const byName = groupBy(timed, ({ document }) => `${document.kind}/${document.name}`);
  for (const { document, turn } of timed) {
    for (const [need] of groupBy(podNeeds(document), ({ kind, name }) => `${kind}/${name}`).values()) {
      const makers =
        byName
          .get(`${need.kind}/${need.name}`)
          ?.filter((other) => sharesNamespace(other.document.namespace, document.namespace)) ?? [];
      if (makers.length === 0 || makers.some((other) => compareTurns(other.turn, turn) <= 0)) continue;
      const [later] = makers;
      yield {
        site: at(document, ...need.path),
        message: `${document.subject}, in ${turnText(turn)}, needs the ${need.kind} ${quote(need.name)}, which is created in ${turnText(later.turn)}`,
        related: [{ site: at(later.document, 'metadata', 'name'), note: 'created later' }],
        fix:
          turn.phase < later.turn.phase
            ? `make the ${need.kind} a hook of the same phase, in an earlier wave`
            : `give the ${need.kind} the sync wave "${turn.wave}" or an earlier one`,
        ...infoIf(partial),
      };
    }
  }
}

export const rule: Rule = {
  id: 'wave/needs-later',
  severity: 'error',
  summary:
    'a hook or early wave that needs a ServiceAccount, ConfigMap, Secret or claim which the same sync creates later',
  consequence: 'On a first install its pods cannot start, so the sync waits for ever and never reaches what they need.',
  fix: 'create it in the same phase and wave, or earlier',
  details: 'Where patches may still move either object, it is info.',
  upstream: SYNC,
  examples: () => [
    {
      files: {
        'api/all.yaml': `apiVersion: v1
kind: ServiceAccount
metadata: { name: migrator }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate, annotations: { argocd.argoproj.io/hook: PreSync } }
spec: { template: { spec: { serviceAccountName: migrator } } }
`,
        'api.yaml': application('api', '', 'api'),
      },
      repair: [
        '{ name: migrator }',
        '{ name: migrator, annotations: { argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/sync-wave: "-1" } }',
      ],
    },
  ],
  *check(repository) {
    const specs = [
      ...repository.objects(APPLICATION).map(({ value }) => value.spec),
      ...expandedSets(repository).flatMap(({ applications }) =>
        applications.map(({ application }) => application.spec),
      ),
    ];
    for (const contents of new Set(specs.map((spec) => contentsOf(repository, spec)))) yield* judge(contents);
  },
};
