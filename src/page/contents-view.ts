// What one unit, or some of its targets, deploy.
import type { Contents, Deployment, ShownResource, ShownUnit } from '../analysis/report/facts';
import { isComplete, type Lookup } from '../analysis/report/lookup';
import { formatCount, formatList } from '../base/text';
import { type Child, html, muted, paged } from './dom';
import { advice, fold, paragraph, tag } from './fact-parts';

function resourceRow({ kind, name, namespace, turn, images = [] }: ShownResource): HTMLElement {
  const remarks = [namespace && `in ${namespace}`, turn].filter(Boolean).join(', ');
  return html(
    'div',
    { class: 'resource' },
    html('div', {}, muted(kind), ' ', html('b', {}, name), remarks && ' ', remarks && muted(remarks)),
    ...images.map((image) => html('code', { class: 'image' }, image)),
  );
}

function contentsView(lookup: Lookup, contents: Contents): Child[] {
  const { sources, unknown, errors = [], assumptions = [] } = contents;
  const resources = lookup.resourcesOf(contents);
  const reason = (tone: string, text: string, remedy: Child): HTMLElement =>
    html('div', { class: `reason ${tone}` }, paragraph(text), remedy);
  return [
    sources && html('p', { class: 'muted' }, `Source: ${sources.join(', ')}`),
    ...errors.map(({ message, fix }) =>
      reason('error', `It cannot be rendered: ${message}`, fix && advice('Fix:', fix)),
    ),
    unknown &&
      reason('warning', `Its resources are not known, because ${unknown.reason}.`, advice('Remedy:', unknown.remedy)),
    !isComplete(contents) && resources.length > 0 && html('p', { class: 'muted' }, 'Only this part is known:'),
    isComplete(contents) && resources.length === 0 && html('p', {}, 'It deploys no resources.'),
    resources.length > 0 && paged('lines', resources, 8, resourceRow),
    ...assumptions.map((text) => paragraph(`This assumes that ${text.replace(/\.$/, '')}.`, 'muted')),
  ];
}

/** How much there is to see in some deployments, for a line that opens them. */
export function contentsLabel(lookup: Lookup, deployments: readonly Deployment[]): Child[] {
  const all = deployments.map((deployment) => lookup.contentsOf(deployment));
  const counts = all
    .filter(isComplete)
    .map(({ resources }) => resources.length)
    .sort((a, b) => a - b);
  const fewest = counts[0];
  const most = counts[counts.length - 1];
  return [
    counts.length > 0 && muted(`${fewest < most ? `${fewest} to ` : ''}${formatCount(most, 'resource')}`),
    all.some(({ errors }) => errors) && tag('cannot be rendered', 'error'),
    all.some(({ unknown }) => unknown) && tag('resources not known', 'warning'),
  ];
}

/** Targets that deploy the same are shown together. Without `targets`, it is about the whole unit. */
export function deploymentsView(lookup: Lookup, unit: ShownUnit, targets: readonly string[] = []): Child[] {
  const deployments = lookup.deploymentsOf(unit, targets);
  const draw = (deployment: Deployment): Child[] => contentsView(lookup, lookup.contentsOf(deployment));
  if (deployments.length === 0) return [html('p', {}, 'It has no targets, so it deploys nothing.')];
  if (deployments.length === 1) {
    const [{ targets: names }] = deployments;
    return [
      names.length > 1 && html('p', { class: 'muted' }, `The same on ${formatList(names, 3)}.`),
      ...draw(deployments[0]),
    ];
  }
  return [
    paged('lines', deployments, 8, (deployment) =>
      fold(
        [html('b', {}, formatList(deployment.targets, 3) || unit.name), ...contentsLabel(lookup, [deployment])],
        () => draw(deployment),
      ),
    ),
  ];
}
