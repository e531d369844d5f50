// The new resources of a review, and the edited fields of the others.
import type { ResourceSummary } from '../analysis/diff/resource-summary';
import type { Review } from '../analysis/diff/review';
import { canonical, groupBy, unique } from '../base/data';
import { formatCount, formatList } from '../base/text';
import type { FieldChange } from '../model/change';
import { placeText } from '../model/resource-change';
import { type Block, editText } from './diff-lines';

const NEW_RESOURCES_PER_LINE = 6;

/** Such as "Deployment shop/web, Service shop/web and 3 more". */
export function resourcesText(resources: readonly ResourceSummary[], shown: number): string {
  const names = resources.map(({ kind, name, namespace }) => `${kind} ${namespace ? `${namespace}/` : ''}${name}`);
  return formatList(unique(names), shown);
}

/** The targets that have some resources. */
export function placesText(resources: readonly ResourceSummary[]): string {
  const places = resources.flatMap(({ targets, root, targetNamespace }) =>
    targets.map((target) => placeText({ target, root, namespace: targetNamespace })),
  );
  return formatList(unique(places), 3);
}

function fieldText(field: FieldChange, { targets }: ResourceSummary): string {
  if (field.varies)
    return `${editText(field)} (in ${formatCount(field.targets.length, 'target')}; these are the values of ${field.targets[0]})`;
  return field.targets.length < targets.length
    ? `${editText(field)} (in ${formatList(field.targets, 3)})`
    : editText(field);
}

function editLines(resource: ResourceSummary): string[] {
  const { fields, restarts, reason, isLoss } = resource;
  const lines = fields.map((field) => fieldText(field, resource));
  if (restarts) lines.push('its pods restart, because a ConfigMap or Secret that they use changes');
  if (reason && !isLoss) lines.push(`this is not applied, because ${reason}`);
  return lines.length > 0 || resource.move ? lines : ['only a checksum or the hash in a name changes'];
}

/** Resources with the same edits share a block, even if each target gives them another name. */
function editedBlocks(resources: readonly ResourceSummary[]): Block[] {
  const entries = resources
    .map((resource) => ({ resource, lines: editLines(resource) }))
    .filter(({ lines }) => lines.length > 0);
  return [...groupBy(entries, ({ lines }) => canonical(lines)).values()].map((same) => {
    const all = same.map(({ resource }) => resource);
    return { title: `${resourcesText(all, 3)}: changed`, place: placesText(all), lines: same[0].lines };
  });
}

function createdBlocks(resources: readonly ResourceSummary[]): Block[] {
  return [
    ...groupBy(resources, ({ targets, root, targetNamespace }) => canonical([targets, root, targetNamespace])).values(),
  ].map((same) => {
    const lines: string[] = [];
    for (let start = 0; start < same.length; start += NEW_RESOURCES_PER_LINE)
      lines.push(resourcesText(same.slice(start, start + NEW_RESOURCES_PER_LINE), NEW_RESOURCES_PER_LINE));
    return { title: `${formatCount(same.length, 'resource')}: created`, place: placesText(same), lines };
  });
}

export function resourceBlocks({ resources }: Review): Block[] {
  const shown = resources.filter(({ isShownAsUnit }) => !isShownAsUnit);
  return [
    ...editedBlocks(shown.filter(({ change }) => change === 'changed')),
    ...createdBlocks(shown.filter(({ change }) => change === 'created')),
  ];
}
