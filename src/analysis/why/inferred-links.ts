import { groupBy } from '../../base/data';
import type { Order } from '../../model/rendering';
import { type End, type InferredEdge, neededText, otherConsumersText } from '../resources/inferred';
import { type Link, link, type Subject } from './links';

const ORDER_TEXT: Readonly<Record<Order, string>> = {
  before: 'which comes first',
  together: 'and nothing orders the two',
  after: 'which comes later',
  never: 'which waits for it, so a first install never ends',
};

function isSubject(
  { placement: { renderable, parent }, name }: End,
  cluster: string,
  { unit, target }: Subject,
): boolean {
  if (renderable.unit === unit.id)
    return target === undefined || target === name || (unit.type.targetsAreClusters === true && target === cluster);
  return parent?.renderable.unit === unit.id && target === renderable.document.name;
}

/** What the resources of a subject need from other targets, and what other targets need from it. */
export function inferredLinks(subject: Subject, edges: readonly InferredEdge[]): Link[] {
  const own = edges.filter(
    ({ isDeclared, consumer, provider, cluster }) =>
      !isDeclared && [consumer, provider].some((end) => isSubject(end, cluster, subject)),
  );
  // The same two units on many clusters give one line.
  const byUnits = groupBy(own, ({ consumer, provider, order }) =>
    [consumer.placement.renderable.unit, provider.placement.renderable.unit, order].join('\0'),
  );
  return [...byUnits.values()].map((same) => {
    const [edge] = same;
    const { consumer, provider, order, need } = edge;
    return link(
      `${consumer.name} needs ${neededText(edge)} from ${provider.name}, ${ORDER_TEXT[order]}${otherConsumersText(same)}`,
      need.site,
    );
  });
}
