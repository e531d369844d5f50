import {
  type End,
  type InferredEdge,
  inferredEdgesOf,
  neededText,
  otherConsumersText,
} from '../../analysis/resources/inferred';
import { unitGraphOf } from '../../analysis/units';
import { groupBy } from '../../base/data';
import { at, type Site } from '../../base/position';
import { application, URL, wave } from '../../engines/samples';
import type { Report, Severity } from '../../model/finding';
import type { Repository } from '../../model/repository';
import type { ExampleFiles, Rule } from '../../model/rule';
import type { Placement } from '../../repository/placements';

const isConstruct = (repository: Repository, { ordered }: End): boolean =>
  repository.outputOf(ordered.renderable.document.file) !== undefined;

function severityOf(repository: Repository, { consumer, provider, order }: InferredEdge): Severity {
  const ends = [consumer, provider];
  const isCertain =
    consumer.placement.root === provider.placement.root && !ends.some(({ placement }) => placement.rendering.isGuess);
  if (!isCertain) return 'info';
  if (order === 'never') return 'error';
  return ends.every((end) => isConstruct(repository, end)) ? 'warning' : 'info';
}

/** What a `dependsOn` calls a target: the name of its unit. */
const nameOf = ({ renderable }: Placement): string => renderable.subject.split(' ').at(-1) ?? '';
const unitName = ({ ordered }: End): string => nameOf(ordered);

function fixBetweenConstructs({ consumer, provider, order }: InferredEdge): string {
  const { renderable, parent } = consumer.ordered;
  // Without a common parent, it is simpler to bring the two themselves together than all that is above them.
  const [from, to] = [consumer, provider].map((end) => (parent ? end.ordered : end.placement));
  const first = renderable.stepBeforeDependsOn?.(to.renderable, parent !== undefined);
  const add = `add \`dependsOn: [${nameOf(to)}]\` to ${nameOf(from)}`;
  const remove = order === 'together' ? '' : `; if ${nameOf(to)} depends on ${nameOf(from)}, remove that`;
  return `${first ? `${first}, and ` : ''}${add}${remove}`;
}

const isOwnChild = ({ consumer, provider }: InferredEdge): boolean => provider.ordered.parent === consumer.placement;

function fixFor(repository: Repository, edge: InferredEdge): string {
  const { consumer, provider, need, provided } = edge;
  if (isOwnChild(edge))
    return `move ${need.resource.subject} to a child that comes after ${unitName(provider)}, or give it a later sync wave${need.isKind ? ' and the sync option SkipDryRunOnMissingResource=true' : ''}`;
  if (consumer.ordered.parent === provider.placement)
    return `give ${provided.subject} an earlier sync wave than ${unitName(consumer)}`;
  const areConstructs = isConstruct(repository, consumer) && isConstruct(repository, provider);
  if (consumer.ordered.renderable.unit === provider.ordered.renderable.unit)
    return areConstructs
      ? `add the component of ${provider.name} to the \`dependsOn\` of the component of ${consumer.name}`
      : `put ${provider.name} in an earlier step than ${consumer.name}`;
  if (areConstructs) return fixBetweenConstructs(edge);
  return consumer.ordered.renderable.howToWaitFor?.(unitName(provider)) ?? rule.fix;
}

function problemOf(edge: InferredEdge): string {
  const { consumer, provider, order } = edge;
  if (order === 'together') return `and nothing makes ${consumer.name} wait for it`;
  if (order === 'after') return `but ${provider.name} comes later`;
  return isOwnChild(edge)
    ? `but ${provider.name} is a child of ${consumer.name}, whose sync never gets that far`
    : `but ${provider.name} waits for ${consumer.name}`;
}

/** If the order is backwards, what is most likely wrong is the place of the consumer in the unit that contains it. */
function siteOf(repository: Repository, { consumer: { ordered }, order }: InferredEdge): Site {
  const graph = unitGraphOf(repository);
  const unit = graph.find(ordered.renderable.unit);
  const inContainer = unit && order !== 'together' ? graph.containedBy(unit)?.at : undefined;
  return inContainer ?? at(ordered.renderable.document, 'metadata', 'name');
}

function reportOf(repository: Repository, edges: readonly InferredEdge[]): Report {
  const [edge] = edges;
  const { consumer, provider, need, provided } = edge;
  const severity = severityOf(repository, edge);
  return {
    site: siteOf(repository, edge),
    severity,
    message: `${consumer.name} needs ${neededText(edge)}, which ${provider.name} deploys, ${problemOf(edge)}${otherConsumersText(edges)}`,
    consequence:
      edge.order === 'never'
        ? undefined
        : `On a first install ${consumer.name} may fail, until a retry comes after ${provider.name}.`,
    fix: fixFor(repository, edge),
    related: [
      { site: need.site, note: 'needs it' },
      { site: at(provided, 'metadata', 'name'), note: `deployed by ${provider.name}` },
    ],
    about: provider.placement.renderable.subject,
  };
}

/** A root whose child `operator` has a CRD, and whose child `queues` has an object of that kind. */
function operatorAndUser(operatorWave: string): ExampleFiles {
  return {
    'apps/operator.yaml': application('operator', wave(operatorWave), 'operator'),
    'apps/queues.yaml': application('queues', wave('"1"'), 'queues'),
    'operator/crd.yaml': `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: queues.example.com }
spec: { group: example.com, scope: Namespaced, names: { kind: Queue, plural: queues } }
`,
    'queues/orders.yaml': 'apiVersion: example.com/v1\nkind: Queue\nmetadata: { name: orders }\n',
    'root.yaml': application('root', '', 'apps'),
    'waves.yaml': `repos: { "${URL}": . }\ninstalled: { applicationHealthCheck: true }\n`,
  };
}

export const rule: Rule = {
  id: 'graph/undeclared',
  severity: 'error',
  summary:
    'a target that needs a CRD, Namespace, ServiceAccount, ConfigMap, Secret or claim from another, and is not ordered after it',
  consequence:
    'On a first install each waits for the other, so the rollout never finishes. A cluster that already has both hides this.',
  fix: 'order the two, so that the one which provides it comes first',
  details:
    'It is an error if the order is backwards and the controller waits. Otherwise it is a warning between constructs, where the fix is a `dependsOn`, and info anywhere else. `waves graph` and `waves why` show these dependencies as inferred.',
  upstream: 'Argo CD 3.5.1, `getSyncTasks` in gitops-engine/pkg/sync/sync_context.go',
  placeholders: 'irrelevant',
  onlyWarnsInSynth: true,
  examples: () => [{ files: operatorAndUser('"2"'), repair: ['"2"', '"0"'] }],
  nearMisses: () => [
    { why: 'The Application with the CRD is in an earlier sync wave.', files: operatorAndUser('"0"') },
  ],
  check(repository) {
    const unordered = inferredEdgesOf(repository).filter(
      // The order within a parent that cannot be rendered may be wrong for that same reason.
      ({ order, consumer }) => order !== 'before' && !consumer.ordered.parent?.rendering.faults?.length,
    );
    // An error or a warning needs an edit to each consumer. Info is given once for all that need one provider.
    const keyOf = (edge: InferredEdge): string => {
      const severity = severityOf(repository, edge);
      const { consumer, provider } = edge;
      const who =
        severity === 'info'
          ? repository.selects(consumer.ordered.renderable.document)
          : consumer.placement.renderable.unit;
      return JSON.stringify([severity, edge.order, who, provider.placement.renderable.unit]);
    };
    return [...groupBy(unordered, keyOf).values()].map((edges) => reportOf(repository, edges));
  },
};
