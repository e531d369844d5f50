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

const LONGEST_RELEASE = 53;

/** An Application's name is also the name of its Helm release, unless it sets another. */
function* tooLongReleaseName(site: Site, { metadata: { name = '' }, spec }: ApplicationManifest): Iterable<Report> {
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

function* invalidSpec(site: Site, spec: ApplicationSpec): Iterable<Report> {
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

/** What Argo CD refuses although its CRDs accept it. */
export function* invalidApplications(repository: Repository): Iterable<Report> {
  yield* untypedResources(repository);
  for (const { document, value } of repository.objects(APPLICATION))
    yield* tooLongReleaseName(at(document, 'metadata', 'name'), value);
  for (const { document, value } of finalObjects(repository, APPLICATION))
    yield* invalidSpec(at(document, 'spec'), value.spec);
  const finalSets = new Set(finalObjects(repository, APPLICATION_SET));
  for (const { document, applications } of expandedSets(repository).filter(({ manifest }) => finalSets.has(manifest))) {
    // A patch or a generator's template can make any one of them differ. Equal findings are shown once.
    for (const { application } of applications)
      yield* invalidSpec(at(document, 'spec', 'template', 'spec'), application.spec);
  }
}
