// A unit may seem created or deleted only because one side could not render the chart or kustomization that makes it.
import { cached, groupBy, unique } from '../../base/data';
import type { Document, RenderedBy } from '../../kube/manifest';
import type { UnitChange } from '../../model/change';
import { isComplete, type Rendered } from '../../model/rendering';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import type { TargetOutcome } from './resources';

const nameOf = ({ renderable }: Rendered): string => renderable.targets[0]?.name ?? renderable.id;

const renderablesByName = cached((side: IndexedRepository) =>
  groupBy(side.renderables(), ({ targets }) => targets[0]?.name),
);

/** The target or kustomization that made a document on the other side, or one above it, if this side cannot render it. */
function unrenderedMaker(side: IndexedRepository, { renderedBy }: Document): Rendered | undefined {
  for (let maker: RenderedBy | undefined = renderedBy; maker; maker = maker.parent) {
    const { name } = maker;
    const same = [
      ...side.render(renderablesByName(side).get(name) ?? []),
      ...side.standalone().filter((item) => nameOf(item) === name),
    ];
    const incomplete = same.find(({ rendering }) => !isComplete(rendering));
    if (incomplete) return incomplete;
  }
  return undefined;
}

const unbuiltByInput = cached((side: IndexedRepository) => {
  const parents = [...side.following().parents].map(([renderable, rendering]) => ({ renderable, rendering }));
  const unbuilt = [...parents, ...side.standalone()].filter(({ rendering }) => !isComplete(rendering));
  return new Map(unbuilt.flatMap((item) => (item.rendering.transformed ?? []).map((file) => [file, item] as const)));
});

/** What could not be rendered, if that explains why only one side has a unit. */
export function unrenderedCause({ before, after }: Sides, change: UnitChange): Rendered | undefined {
  if (change.before && change.after) return undefined;
  const { document } = change.unit;
  const [own, other] = change.before ? [before, after] : [after, before];
  if (document.renderedBy) return unrenderedMaker(other, document);
  // A base is a unit only as long as nothing replaces it with its rendered form.
  const isReplaced = other.documentsIn(document.file).some((written) => written.subject === document.subject);
  return isReplaced && !other.documents().some(({ id }) => id === document.id)
    ? unbuiltByInput(own).get(document.file)
    : undefined;
}

/** A target among `reported` that has its own line gets no second one. */
export function unrenderedLines(causes: readonly Rendered[], reported: readonly TargetOutcome[]): string[] {
  const sides = reported.flatMap(({ doubts, target }) =>
    doubts.some(({ unknown }) => unknown) ? [target.before, target.after] : [],
  );
  const named = new Set(sides.map((side) => side?.renderable));
  const lineOf = (cause: Rendered): string => {
    const { unknown } = cause.rendering;
    return `what ${nameOf(cause)} creates or deletes: ${unknown ? `${unknown.reason}; ${unknown.remedy}` : 'it cannot be rendered'}`;
  };
  return unique(causes.filter(({ renderable }) => !named.has(renderable)).map(lineOf));
}
