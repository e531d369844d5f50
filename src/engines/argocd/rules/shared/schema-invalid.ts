import type { Site } from '../../../../base/position';
import { at, below } from '../../../../base/position';
import { quote } from '../../../../base/text';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { finalObjects } from '../../../../model/repository';
import { APPLICATION, APPLICATION_SET, sourcesOf } from '../../kinds';
import { expandedSets } from '../../read-sets';
import type { ApplicationManifest, ApplicationSpec } from '../../types/application';
import { untypedResources } from './untyped-resources';

const MAX_RELEASE_NAME_LENGTH = 53;

/** An Application's name is also the name of its Helm release, unless it sets `helm.releaseName`. */
function* tooLongReleaseName(site: Site, { metadata: { name = '' }, spec }: ApplicationManifest): Iterable<Report> {
  if (name.length <= MAX_RELEASE_NAME_LENGTH) return;
  const usesDefaultReleaseName = sourcesOf(spec).some(({ chart, helm }) => (chart || helm) && !helm?.releaseName);
  if (!usesDefaultReleaseName) return;
  yield {
    site,
    message: `the Application name ${quote(name)} has ${name.length} characters, but a Helm release name may have at most ${MAX_RELEASE_NAME_LENGTH}`,
    consequence: 'Argo CD names the release after the Application, so the chart cannot be rendered.',
    fix: 'shorten the name, or set `helm.releaseName`',
  };
}

const hasNameAndServer = ({ destination }: ApplicationSpec): boolean => Boolean(destination.name && destination.server);
const lacksChartVersion = (spec: ApplicationSpec): boolean =>
  sourcesOf(spec).some(({ chart, targetRevision }) => chart && !targetRevision);
const isInvalid = (spec: ApplicationSpec): boolean => hasNameAndServer(spec) || lacksChartVersion(spec);

function* invalidSpec(site: Site, spec: ApplicationSpec): Iterable<Report> {
  const consequence = 'Argo CD marks the Application InvalidSpec, and never syncs it.';
  const { subject } = site.source;
  if (hasNameAndServer(spec))
    yield {
      site: below(site, 'destination'),
      message: `the destination of ${subject} has both a name and a server`,
      consequence,
      fix: 'remove either the name or the server',
    };
  if (lacksChartVersion(spec))
    yield {
      site: below(site, spec.sources?.length ? 'sources' : 'source'),
      message: `a chart of ${subject} has no targetRevision`,
      consequence,
      fix: "set `targetRevision` to the chart's version",
    };
}

/** Mistakes that Argo CD refuses, although its CRDs accept them. */
export function* invalidApplications(repository: Repository): Iterable<Report> {
  yield* untypedResources(repository);
  for (const { document, value } of repository.objects(APPLICATION))
    yield* tooLongReleaseName(at(document, 'metadata', 'name'), value);
  for (const { document, value } of finalObjects(repository, APPLICATION))
    if (isInvalid(value.spec)) yield* invalidSpec(at(document, 'spec'), value.spec);
  const finalSets = new Set(finalObjects(repository, APPLICATION_SET));
  for (const { document, manifest, applications } of expandedSets(repository)) {
    if (!finalSets.has(manifest)) continue;
    // A patch or a generator's template can change a single Application, so all are checked.
    // Equal findings are shown once.
    for (const { application } of applications)
      if (isInvalid(application.spec)) yield* invalidSpec(at(document, 'spec', 'template', 'spec'), application.spec);
  }
}
