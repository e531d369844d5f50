import { cached, groupBy, unique } from '../../../base/data';
import { misspellingFinder } from '../../../base/misspelt-names';
import { at, below } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import { hasPlaceholder } from '../../../kube/placeholders';
import { infoIf, type Report } from '../../../model/finding';
import type { Rendered } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { type Placement, placementsOf, renderedOf, rootsByDocument } from '../../../repository/placements';
import { application } from '../../samples';
import { isDeclaredRoot } from '../declared-roots';
import { APP_PROJECT } from '../kinds';
import { type Project, type Refusal, refusalsOf } from '../project-refusals';
import { mentionsSetting } from '../render/repo-server';
import type { ApplicationRenderable } from '../render/targets';
import { project } from './samples';
import { isApplication } from './synced-contents';

type Target = Rendered & Partial<Pick<Placement, 'root'>>;
type Placed = Target & { readonly renderable: ApplicationRenderable };

/** It has no document, so `refusalsOf` checks only `sourceNamespaces`, which it does not set. */
const STOCK_DEFAULT: Project = { name: 'default', spec: {} };

const projectsByName = cached((repository: Repository) =>
  groupBy(repository.objects(APP_PROJECT), ({ document }) => document.name),
);

const projectNameOf = ({ renderable }: Placed): string => renderable.application.spec.project || 'default';

interface Refused extends Refusal {
  readonly project: Project;
  readonly renderable: ApplicationRenderable;
}

/** What all the projects refuse that the Application may belong to. */
function refusedFor(repository: Repository, placed: Placed): Refused[] {
  const { renderable, rendering, root } = placed;
  const name = projectNameOf(placed);
  const named = projectsByName(repository).get(name) ?? [];
  if (named.length === 0) {
    // Of the projects that are not in the repository, only `default` is known.
    const refusals = name === STOCK_DEFAULT.name ? refusalsOf(repository, STOCK_DEFAULT, renderable, rendering) : [];
    return refusals.map((refusal) => ({ ...refusal, project: STOCK_DEFAULT, renderable, isUnsure: true }));
  }
  const rootsOf = ({ document }: (typeof named)[number]): ReadonlySet<object> | undefined =>
    rootsByDocument(repository).get(document);
  const underSameRoot = named.filter((manifest) => root && rootsOf(manifest)?.has(root));
  const manifests = underSameRoot.length > 0 ? underSameRoot : named;
  if (
    manifests.some(
      ({ document, faults }) => faults.some(({ kind }) => kind !== 'unknown') || repository.isUnfinished(document),
    )
  )
    return [];
  const projects = manifests.map(({ document, value }): Project => ({ name, spec: value.spec, document }));
  const [first = [], ...others] = projects.map((one) =>
    refusalsOf(repository, one, renderable, rendering).map((refusal) => ({ ...refusal, project: one })),
  );
  // A project that only other roots deploy may be that of another installation.
  const mayBeOther = underSameRoot.length === 0 && manifests.every(rootsOf);
  const isUnsure = mayBeOther || mentionsSetting(repository, 'globalProjects');
  return first
    .filter(({ what }) => others.every((refusals) => refusals.some((other) => other.what === what)))
    .map((refusal) => ({ ...refusal, renderable, isUnsure: refusal.isUnsure || isUnsure }));
}

function reportOf(same: readonly Refused[]): Report {
  const [
    {
      project: { name, document },
      what,
      field,
      site,
      fix,
      isResource,
      isUnsure,
      renderable,
    },
  ] = same;
  const names = unique(same.map((refused) => refused.renderable.name));
  const inProject = document && at(document, 'spec', field);
  const ofApplication = { site: below(renderable.site, 'spec', 'project'), note: 'belongs to the project' };
  // A kind is refused for every Application of the project, so the project is what the user most likely edits.
  const isAboutKind = isResource && field !== 'destinations';
  return {
    site: isAboutKind && inProject ? inProject : site,
    message: `the project ${quote(name)} ${isUnsure ? 'may refuse' : 'refuses'} ${formatList(unique(same.map((refused) => refused.what)), 2)}, which ${formatList(names, 3)} ${names.length === 1 ? 'needs' : 'need'}`,
    consequence: isResource ? 'One refused resource fails the whole sync, before anything is applied.' : undefined,
    fix,
    related: [
      ...(isAboutKind ? [{ site, note: 'is refused' }] : []),
      ...(!isAboutKind && inProject ? [{ site: inProject, note: 'does not allow it' }] : []),
      ...(isResource ? [ofApplication] : []),
    ],
    about: isResource ? what : undefined,
    ...infoIf(Boolean(isUnsure)),
  };
}

/** A project may be defined elsewhere, so a short word that differs is more likely another name than a mistake. */
const SHORTEST_MISSPELT_WORD = 5;

function* misspeltProjects(repository: Repository, applications: readonly Placed[]): Iterable<Report> {
  const known = new Set([...projectsByName(repository).keys(), STOCK_DEFAULT.name]);
  const misspellingsOf = misspellingFinder([...known], SHORTEST_MISSPELT_WORD);
  for (const [name, users] of groupBy(applications, projectNameOf)) {
    const [meant] = known.has(name) || hasPlaceholder(name, true) ? [] : misspellingsOf(name);
    if (!meant) continue;
    for (const [document, [{ renderable }]] of groupBy(users, (user) => user.renderable.document)) {
      yield {
        site: below(renderable.site, 'spec', 'project'),
        severity: 'warning',
        message: `${document.subject} names the project ${quote(name)}, which is not in this repository`,
        consequence: 'If the project does not exist, Argo CD neither compares nor syncs the Application.',
        fix: `did you mean ${quote(meant)}?`,
      };
    }
  }
}

const withProject = (namespace: string): ExampleFiles => ({
  'project.yaml': project(`  destinations: [{ name: in-cluster, namespace: "${namespace}" }]\n`),
  'web.yaml': application('web').replace('project: default', 'project: shop'),
});

export const rule: Rule = {
  id: 'argocd/project',
  severity: 'error',
  summary: 'a source, destination or kind that the AppProject refuses, or a project name that looks misspelt',
  consequence: 'Argo CD neither compares nor syncs the Application.',
  fix: 'correct the Application, or allow it in the project',
  details:
    'A misspelt name is a warning. The finding is info if only another root deploys the project, or if the repository sets `globalProjects`. A project that is not in this repository is not checked.',
  upstream:
    'Argo CD 3.5.1, pkg/apis/application/v1alpha1/app_project_types.go, and `validateSyncPermissions` in controller/sync.go',
  placeholders: 'irrelevant',
  onlyWarnsInSynth: true,
  examples: () => [{ files: withProject('shop-*'), repair: ['shop-*', 'web'] }],
  nearMisses: () => [
    { why: 'The namespace of the destination matches a glob of the project.', files: withProject('w*') },
  ],
  *check(repository) {
    // The root of an Application matters only for choosing among the projects of the repository.
    const targets: Target[] = projectsByName(repository).size > 0 ? placementsOf(repository) : renderedOf(repository);
    const applications = targets
      .filter(isApplication)
      .filter(
        ({ renderable: { document, application } }) =>
          application.spec && !repository.isUnfinished(document) && !isDeclaredRoot(repository, document),
      );
    yield* misspeltProjects(repository, applications);
    const refused = applications.flatMap((placed) => refusedFor(repository, placed));
    // What may be allowed after all is worth one line for each list of a project.
    const keyOf = ({ project: { document }, renderable, what, field, isResource, isUnsure }: Refused): string => {
      const ofApplication = [renderable.unit, field === 'sourceRepos' && what];
      return JSON.stringify([document?.id, field, Boolean(isUnsure), isResource ? isUnsure || what : ofApplication]);
    };
    yield* [...groupBy(refused, keyOf).values()].map(reportOf);
  },
};
