// Renders all the sources of one Application.

import { cached, dig, groupBy, type Path, stringsIn, withFields } from '../../../base/data';
import { at, below, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import { Document } from '../../../kube/manifest';
import { hasPlaceholder } from '../../../kube/placeholders';
import type { Unknown } from '../../../model/finding';
import type { Work } from '../../../model/job';
import {
  isComplete,
  joinRenderings,
  PLACEHOLDERS,
  type RenderFault,
  type Rendering,
  stopWith,
  untilStop,
} from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import { isDeclaredRoot } from '../declared-roots';
import type { ApplicationSource, ApplicationSpec } from '../types/application';
import { renderSource, withoutEmptyTools } from './one-source';
import { finishResources } from './resources';
import type { ApplicationTarget, WrittenSource } from './source';

const EMPTY_ROOT: Unknown = {
  reason: 'this root makes no resources with the values that it has',
  remedy: 'name its values files under `helm.valueFiles` in waves.yaml',
};

const DRY_SOURCE = 'the hydrator has committed what its dry source renders';

/** The sources that Argo CD reads. For a hydrator it is the dry source, whose output is what gets synced. */
export function writtenSourcesOf({
  application: { spec },
  site,
}: {
  readonly application: { readonly spec: ApplicationSpec };
  readonly site: Site;
}): WrittenSource[] {
  const writtenAt = (source: ApplicationSource, ...field: Path): WrittenSource => ({
    source,
    siteOf: (...path) => below(site, 'spec', ...field, ...path),
  });
  if (spec.sourceHydrator?.drySource) return [writtenAt(spec.sourceHydrator.drySource, 'sourceHydrator', 'drySource')];
  if (spec.sources?.length) return spec.sources.map((source, index) => writtenAt(source, 'sources', index));
  return spec.source ? [writtenAt(withoutEmptyTools(spec.source), 'source')] : [];
}

function refsOf(sources: readonly WrittenSource[]): Map<string, WrittenSource> {
  const refs = new Map<string, WrittenSource>();
  for (const written of sources) {
    const { ref } = written.source;
    if (!ref) continue;
    const refuse = (problem: string): never =>
      stopWith({
        rule: 'render/invalid',
        site: written.siteOf('ref'),
        message: `the ref ${quote(ref)} ${problem}`,
        fix: 'rename it',
      });
    if (!/^[\w-]+$/.test(ref)) refuse('may have only letters, digits, dashes and underscores');
    if (refs.has(ref)) refuse('is the name of two sources');
    refs.set(ref, written);
  }
  return refs;
}

/** The variables of Argo CD are not placeholders. */
function hasUnfilledText(value: unknown, includeBraces: boolean): boolean {
  return [...stringsIn(value)].some(([text]) => hasPlaceholder(text.replace(/\$\{?ARGOCD_\w+\}?/g, ''), includeBraces));
}

/** Whether a fault may go away once another tool has filled in the Application. */
function dependsOnPlaceholder(
  { name, document }: ApplicationTarget,
  { source }: WrittenSource,
  { rule, site }: RenderFault,
): boolean {
  const { repoURL, path, chart, targetRevision, helm, kustomize } = source;
  const isTemplate = document.kind !== 'Application' && site.source === document;
  const faulty = site.source instanceof Document && !isTemplate ? dig(site.source.raw, ...site.path) : undefined;
  return (
    hasUnfilledText([name, repoURL, path, chart, targetRevision, helm?.releaseName, helm?.valueFiles], true) ||
    (typeof faulty === 'string' && hasUnfilledText(faulty, true)) ||
    (rule === 'render/failed' && hasUnfilledText([helm, kustomize], false))
  );
}

/** For each text in the generators of a set, the places that have it. */
const generatorTexts = cached(({ raw }: Document) =>
  groupBy(stringsIn(dig(raw, 'spec', 'generators')), ([text]): unknown => text),
);

/** If a set takes a whole path from one of its generators, that is where a missing path is written. */
function inGenerator({ document, application, site }: ApplicationTarget, fault: RenderFault): RenderFault {
  const { source, path } = fault.site;
  if (fault.rule !== 'render/missing' || source !== document || site.path.length === 0) return fault;
  const value = dig(application, ...path.slice(site.path.length));
  if (value === dig(document.raw, ...path)) return fault;
  const [, inner] = generatorTexts(document).get(value)?.[0] ?? [];
  return inner ? { ...fault, site: at(document, 'spec', 'generators', ...inner) } : fault;
}

function* renderSources(repository: Repository, target: ApplicationTarget): Work<Rendering> {
  const { spec } = target.application;
  const sources = writtenSourcesOf(target);
  const refs = spec.sources?.length && !spec.sourceHydrator ? refsOf(sources) : undefined;
  const parts: Rendering[] = [];
  for (const written of sources) {
    const { ref, path, chart } = written.source;
    if (refs && ref && !path && !chart) continue;
    const part = yield* untilStop(renderSource({ repository, target, refs }, written));
    if (!part.faults) {
      parts.push(part);
      continue;
    }
    // What synth wrote is final.
    const isUnfilled = part.faults.some(
      (fault) => !repository.outputOf(target.document.file) && dependsOnPlaceholder(target, written, fault),
    );
    const faults = part.faults.map((fault) => inGenerator(target, fault));
    parts.push(isUnfilled ? { ...part, faults: [], unknown: PLACEHOLDERS } : { ...part, faults });
  }
  return parts.length > 1 ? { ...joinRenderings(parts), parts } : joinRenderings(parts);
}

export function* renderApplication(repository: Repository, target: ApplicationTarget): Work<Rendering> {
  const { destination, syncPolicy, sourceHydrator } = target.application.spec;
  const namespace = destination?.namespace || undefined;
  const joined = yield* untilStop(renderSources(repository, target));
  const { resources, faults } = finishResources(joined.resources, namespace);
  const isEmptyRoot = resources.length === 0 && isComplete(joined) && isDeclaredRoot(repository, target.document);
  return withFields(joined, {
    unknown: isEmptyRoot ? EMPTY_ROOT : joined.unknown,
    resources,
    faults: faults.length > 0 ? [...(joined.faults ?? []), ...faults] : joined.faults,
    assumptions: sourceHydrator ? [...(joined.assumptions ?? []), DRY_SOURCE] : joined.assumptions,
    defaultNamespace: namespace,
    createdNamespace: syncPolicy?.syncOptions?.includes('CreateNamespace=true') ? namespace : undefined,
  });
}
