import { groupBy, unique } from '../../../base/data';
import { at, below, keyOf } from '../../../base/position';
import { formatList } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { infoIf, type Report } from '../../../model/finding';
import { isComplete, type Rendering } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { renderedOf, scopesOf } from '../../../repository/placements';
import { application, CONFIG_MAP, OWN_URL } from '../../samples';
import type { ApplicationRenderable } from '../render/targets';
import { hookTypesOf } from '../sync-order';
import { isApplication } from './synced-contents';

/** An Application whose destination has no namespace, and its resources that need one. */
interface Lack {
  readonly renderable: ApplicationRenderable;
  readonly rendering: Rendering;
  readonly resources: readonly Document[];
}

function* findLacks(repository: Repository): Iterable<Lack> {
  for (const { renderable, rendering } of renderedOf(repository).filter(isApplication)) {
    if (rendering.defaultNamespace || !isComplete(rendering) || !renderable.application.spec.destination) continue;
    const resources = rendering.resources.filter(
      (document) =>
        document.kind && !document.namespace && scopesOf(repository)(document) === false && !hookTypesOf({ document }),
    );
    if (resources.length > 0) yield { renderable, rendering, resources };
  }
}

/** `lacks` are those of one Application or set. */
function reportOf(lacks: readonly Lack[]): Report {
  const [{ renderable, resources }] = lacks;
  const names = unique(lacks.map((lack) => lack.renderable.name));
  const subjects = unique(lacks.flatMap((lack) => lack.resources.map(({ subject }) => subject)));
  return {
    site: keyOf(below(renderable.site, 'spec', 'destination')),
    message: `the destination of ${formatList(names, 3)} has no namespace, and none is set in ${formatList(subjects, 2)}`,
    related: [{ site: at(resources[0], 'metadata', 'name'), note: 'needs a namespace' }],
    causeKey: 'no namespace',
    inputs: unique(lacks.flatMap(({ rendering }) => rendering.inputs ?? [])),
    ...infoIf(lacks.every(({ rendering }) => rendering.isGuess)),
  };
}

const withoutNamespace = (resource: string): ExampleFiles => ({
  'web.yaml': application('web', '', 'web').replace(', namespace: web', ''),
  'web/resource.yaml': resource,
  ...OWN_URL,
});

export const rule: Rule = {
  id: 'argocd/no-namespace',
  severity: 'error',
  summary: 'a resource that gets a namespace neither from its manifest nor from its Application',
  consequence: 'Argo CD reports an InvalidSpecError, and syncs nothing of the Application.',
  fix: 'set `destination.namespace`, or `metadata.namespace` in each of those resources',
  details: 'A custom resource is checked only if a target deploys its CRD. Hooks are not checked.',
  upstream: 'Argo CD 3.5.1, `CompareAppState` in controller/state.go',
  placeholders: 'irrelevant',
  onlyWarnsInSynth: true,
  examples: () => [{ files: withoutNamespace(CONFIG_MAP), repair: ['in-cluster', 'in-cluster, namespace: web'] }],
  nearMisses: () => [
    {
      why: 'A StorageClass is in no namespace.',
      files: withoutNamespace('apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: { name: fast }\n'),
    },
  ],
  check: (repository) =>
    [...groupBy(findLacks(repository), ({ renderable }) => renderable.unit).values()].map(reportOf),
};
