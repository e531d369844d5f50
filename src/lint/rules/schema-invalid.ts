import type { Path } from '../../base/data';
import { dig } from '../../base/data';
import { parseDuration } from '../../base/duration';
import type { Site } from '../../base/position';
import { at, below, keyOf } from '../../base/position';
import { quote } from '../../base/text';
import { KINDS } from '../../engines';
import { APPLICATION, sourcesOf } from '../../engines/argocd/kinds';
import type { ApplicationManifest, ApplicationSpec } from '../../engines/argocd/types/application';
import { untypedResources } from '../../engines/argocd/untyped-resources';
import { GIT_REPO } from '../../engines/fleet/kinds';
import { ROLLOUT } from '../../engines/rollouts/kinds';
import { application, broken, brokenSet } from '../../engines/samples';
import { expandedSets } from '../../engines/support';
import type { Document, Manifest } from '../../kube/manifest';
import { labelKeyFault, labelValueFault, nameFault, namespaceFault } from '../../kube/names';
import type { SchemaFault } from '../../kube/schema';
import type { KubernetesObject, Labels } from '../../kube/types';
import type { Report } from '../../model/finding';
import type { Rule } from '../../model/rule';
import { fieldMeantBy, versionedFaultReport } from '../../model/schema-faults';
import { misspeltKinds } from '../../repository/unusable-documents';
import { allManifests, fleetYamls } from '../manifests';
import { explains, misplacedFields } from '../misplaced-fields';

function* badText(
  document: Document,
  path: Path,
  what: string,
  text: string | undefined,
  faultOf: (text: string) => string | undefined,
): Iterable<Report> {
  const fault = text === undefined ? undefined : faultOf(text);
  if (fault)
    yield {
      site: at(document, ...path),
      message: `the ${what} ${quote(text)} ${fault}`,
      fix: `choose another ${what}`,
    };
}

function* badLabels(document: Document, path: Path, labels: Labels = {}): Iterable<Report> {
  for (const [key, value] of Object.entries(labels)) {
    for (const report of badText(document, [...path, key], 'label key', key, labelKeyFault))
      yield { ...report, site: keyOf(report.site) };
    yield* badText(document, [...path, key], 'label value', value, labelValueFault);
  }
}

function* badMetadata(document: Document, { metadata }: KubernetesObject): Iterable<Report> {
  // Fleet copies a GitRepo's name into a label.
  if (!metadata.name && !metadata.generateName && dig(document.raw, 'metadata'))
    yield { site: at(document, 'metadata'), message: `this ${document.kind} has no name`, fix: 'add `metadata.name`' };
  yield* badText(document, ['metadata', 'name'], `${document.kind} name`, metadata.name || undefined, (name) =>
    nameFault(name, document.kind === 'GitRepo' ? 63 : 253),
  );
  yield* badText(document, ['metadata', 'namespace'], 'namespace', metadata.namespace || undefined, namespaceFault);
  yield* badLabels(document, ['metadata', 'labels'], metadata.labels);
}

const intervalFault = (text: string): string | undefined =>
  /^\d/.test(text) && parseDuration(text) !== undefined
    ? undefined
    : 'is not a duration such as 15s or 1h30m, whose largest unit is h';

const timeFault = (text: string): string | undefined =>
  /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)$/i.test(text)
    ? undefined
    : 'is not a time such as 2026-01-31T12:00:00Z';

const LONGEST_RELEASE = 53;

/** An Application's name is also the name of its Helm release, unless it sets another. */
function* overlongRelease(site: Site, { metadata: { name = '' }, spec }: ApplicationManifest): Iterable<Report> {
  if (
    name.length <= LONGEST_RELEASE ||
    !sourcesOf(spec).some(({ chart, helm }) => (chart || helm) && !helm?.releaseName)
  )
    return;
  yield {
    site,
    message: `the Application name ${quote(name)} has ${name.length} characters, and a Helm release may have ${LONGEST_RELEASE}`,
    consequence: 'Argo CD names the release after the Application, so the chart cannot be rendered.',
    fix: 'shorten the name, or set `helm.releaseName`',
  };
}

function* badSpec(site: Site, spec: ApplicationSpec): Iterable<Report> {
  const consequence = 'Argo CD marks the Application InvalidSpec, and never syncs it.';
  const { subject } = site.source;
  if (spec.destination.name && spec.destination.server)
    yield {
      site: below(site, 'destination'),
      message: `the destination of ${subject} has both a name and a server`,
      consequence,
      fix: 'keep one',
    };
  if (sourcesOf(spec).some(({ chart, targetRevision }) => chart && !targetRevision))
    yield {
      site: below(site, spec.sources?.length ? 'sources' : 'source'),
      message: `a chart of ${subject} has no targetRevision`,
      consequence,
      fix: "give the chart's version",
    };
}

function isMisspellingOf(missing: SchemaFault, other: SchemaFault): boolean {
  return (
    other.kind === 'unknown' &&
    other.path.slice(0, -1).join() === missing.path.slice(0, -1).join() &&
    fieldMeantBy(other) === missing.path.at(-1)
  );
}

export const rule: Rule = {
  id: 'schema/invalid',
  severity: 'error',
  summary: 'a wrong type, an illegal name or a missing field',
  consequence: 'The API server or Fleet refuses the object, so nothing in it is applied.',
  fix: 'correct the value',
  upstream: 'the CRDs of Argo CD 3.5.1, Argo Rollouts 1.9.1 and Fleet 0.16.1',
  examples: () => [
    { ...brokenSet('targetRevision: main', 'targetRevision: 1.10'), repair: ['1.10', '"1.10"'] },
    broken('web.yaml', application('web'), 'name: web', 'name: Web_App'),
  ],
  *check(repository) {
    for (const manifest of allManifests(repository)) {
      const { document, faults, kind } = manifest;
      const misplaced = misplacedFields(manifest, repository.settings);
      // A field that is misspelt or misplaced, or that a patch will bring, only seems to be missing.
      const isMissing = (fault: SchemaFault): boolean =>
        fault.kind === 'missing' &&
        !faults.some((other) => isMisspellingOf(fault, other)) &&
        !misplaced.some((group) => explains(group, fault)) &&
        !repository.isUnfinished(document);
      for (const fault of faults)
        if (fault.kind === 'type' || isMissing(fault))
          yield versionedFaultReport(document, fault, repository.settings, kind.controller);
    }
    for (const { document, field, meant } of misspeltKinds(repository)) {
      yield {
        site: at(document, field),
        message: `the ${field} of ${document.name} is misspelt, so it names no kind that exists`,
        fix: `write ${meant}`,
      };
    }
    yield* untypedResources(repository);
    for (const kind of KINDS)
      for (const { document, value } of repository.objects(kind)) yield* badMetadata(document, value);
    for (const { document, value } of repository.objects(APPLICATION))
      yield* overlongRelease(at(document, 'metadata', 'name'), value);
    const isFinal = ({ document, faults }: Manifest<unknown>): boolean =>
      faults.length === 0 && !repository.isUnfinished(document);
    for (const { document, value } of repository.objects(APPLICATION).filter(isFinal))
      yield* badSpec(at(document, 'spec'), value.spec);
    for (const { document, applications } of expandedSets(repository).filter(({ set }) => isFinal(set))) {
      // A patch or a generator's template can make any one of them differ. Equal findings are told once.
      for (const { application } of applications)
        yield* badSpec(at(document, 'spec', 'template', 'spec'), application.spec);
    }
    for (const { document, value } of repository.objects(GIT_REPO).filter(isFinal)) {
      for (const field of ['pollingInterval', 'imageScanInterval'] as const)
        yield* badText(document, ['spec', field], field, value.spec?.[field], intervalFault);
    }
    for (const { document, value } of repository.objects(ROLLOUT).filter(isFinal))
      yield* badText(document, ['spec', 'restartAt'], 'restartAt', value.spec?.restartAt, timeFault);
    for (const { document, value } of fleetYamls(repository)) {
      yield* badText(document, ['name'], 'bundle name', value.name || undefined, (name) => nameFault(name, 63));
      yield* badLabels(document, ['labels'], value.labels);
    }
  },
};
