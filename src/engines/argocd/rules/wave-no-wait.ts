import { dig, groupBy, unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatList } from '../../../base/text';
import { parentPath } from '../../../base/tree';
import type { Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { application, wave } from '../../samples';
import { isAwaitedSet } from '../awaited-sets';
import { isSameApplication } from '../child-names';
import { HEALTH_FOLDER, HEALTH_KEY, SOUND_CHECK } from '../health-check';
import { applicationHealth, checksSetHealth, outdatedHealthCheck } from '../installation';
import { APPLICATION, APPLICATION_SET, SYNC_WAVE } from '../kinds';
import { type RootUnit, rootsOf } from '../read-roots';
import { type AppliedResource, compareTurns, type Resource, withTurns } from '../sync-order';
import { SYNC } from './upstream';

function hasWaveAnnotation({ document }: Resource): boolean {
  return dig(document.raw, 'metadata', 'annotations', SYNC_WAVE) !== undefined;
}

function isSet({ document }: AppliedResource): boolean {
  return APPLICATION_SET.has(document);
}

/** The children that are applied before the last one. `children` must be in sync order. */
function beforeLastWave(children: readonly AppliedResource[]): AppliedResource[] {
  return children.filter(({ turn }) => compareTurns(turn, children[children.length - 1].turn) < 0);
}

/** The roots in which a later sync wave should wait for an Application. The outermost roots come first. */
function rootsThatOrderApplications(repository: Repository): RootUnit[] {
  const roots = rootsOf(repository).filter(({ document, children }) =>
    beforeLastWave(children).some((child) => APPLICATION.has(child.document) && child.document !== document),
  );
  const nested = new Set(
    roots.flatMap((root) =>
      root.children.map(({ document }) => document).filter((child) => !isSameApplication(child, root.document)),
    ),
  );
  return roots.sort((a, b) => Number(nested.has(a.document)) - Number(nested.has(b.document)));
}

/** Where the user finds the health check to install. */
function recommendedCheckText(repository: Repository, root: RootUnit): string {
  const output = repository.outputOf(root.document.file);
  if (!output) return 'the health check that `waves explain wave/no-wait` prints';
  return `${output.folder}/${HEALTH_FOLDER}/argocd-cm.patch.yaml or helm-values.yaml`;
}

/** Reports, once for all roots, a health check for Applications that is missing, incomplete or outdated. */
function* unawaitedApplications(repository: Repository): Iterable<Report> {
  const roots = rootsThatOrderApplications(repository);
  const reportedRoot = roots.find(({ document }) => repository.selects(document));
  if (!reportedRoot) return;
  const { isOn, ignoresSyncStatus, site: configMapSite } = applicationHealth(repository);
  const outdatedFile = outdatedHealthCheck(repository);
  const subject = `the sync waves of ${formatList(unique(roots.map(({ document }) => document.name)), 3)}`;
  const check = recommendedCheckText(repository, reportedRoot);
  const site = reportedRoot.at;
  if (outdatedFile)
    yield {
      site,
      message: `${subject} rely on the health check from an earlier release of waves, in ${outdatedFile}`,
      consequence: "After a child's failed sync is reverted, that check blocks its root forever.",
      fix: `replace it with ${check}`,
    };
  else if (isOn === false)
    yield {
      site,
      message: `${subject} do not wait: Argo CD has no health check for Applications`,
      related: configMapSite ? [{ site: configMapSite, note: `has no ${HEALTH_KEY}` }] : [],
      fix: `install ${check}; if an installer adds one, set \`installed: { applicationHealthCheck: true }\` in waves.yaml`,
    };
  else if (ignoresSyncStatus)
    yield {
      site,
      severity: 'info',
      message: `${subject} wait only for health, and not for the sync`,
      consequence: 'A child can be Healthy before it has synced, so the next sync wave can start too early.',
      fix: `install ${check}`,
    };
  else if (isOn === undefined)
    yield {
      site,
      severity: 'info',
      message: `${subject} wait only if Argo CD has a health check for Applications`,
      fix: `install ${check}, then set \`installed: { applicationHealthCheck: true }\` in waves.yaml`,
    };
}

/**
 * The sets that have a sync wave but no known root, grouped by folder and in sync order.
 * Their root may be in another repository, or they may be patches.
 */
function setsWithoutRoot(repository: Repository): AppliedResource[][] {
  const children = new Set(rootsOf(repository).flatMap((root) => root.children.map(({ document }) => document)));
  const sets = repository.documents().filter((document) => APPLICATION_SET.has(document) && !children.has(document));
  const setsWithWave = withTurns(sets.map((document) => ({ document })).filter(hasWaveAnnotation));
  const byFolder = groupBy(setsWithWave, ({ document }) => parentPath(document.file));
  return [...byFolder.values()].map((siblings) => siblings.sort((a, b) => compareTurns(a.turn, b.turn)));
}

/** The groups of hand-written Applications and sets that one sync applies. */
function siblingGroups(repository: Repository): (readonly AppliedResource[])[] {
  const handWrittenRoots = rootsOf(repository).filter(({ document }) => !repository.outputOf(document.file));
  return [...handWrittenRoots.map(({ children }) => children), ...setsWithoutRoot(repository)];
}

/** Whether the user seems to want `set` to go first: it has a sync wave, or another set comes after it. */
function isMeantToGoFirst(set: AppliedResource, siblings: readonly AppliedResource[]): boolean {
  return hasWaveAnnotation(set) || siblings.some((other) => isSet(other) && compareTurns(set.turn, other.turn) < 0);
}

function* unawaitedSets(repository: Repository): Iterable<Report> {
  if (checksSetHealth(repository)) return;
  for (const siblings of siblingGroups(repository)) {
    const sets = beforeLastWave(siblings).filter(
      (child) => isSet(child) && isMeantToGoFirst(child, siblings) && !isAwaitedSet(repository, child.document),
    );
    if (sets.length === 0) continue;
    // The finding points at an annotation: if possible on one of these sets, or else on another set.
    const annotated = [...sets, ...siblings.filter(isSet), ...siblings].find(hasWaveAnnotation);
    if (!annotated) continue;
    yield {
      site: at(annotated.document, 'metadata', 'annotations', SYNC_WAVE),
      message: `later sync waves do not wait for the Applications of the ApplicationSet ${formatList(unique(sets.map(({ document }) => document.name)), 3)}`,
      // Several overlays of one base each have a list of their own.
      causeKey: 'unawaited sets',
      consequence:
        'A set counts as healthy once it has created its Applications, whatever their state, so the sync waves order only the creation of the sets.',
      fix: 'put the Applications in one set and order them with RollingSync steps, or make them children of a root',
    };
  }
}

function* rootsThatSkipChildren(repository: Repository): Iterable<Report> {
  // Without a health check nothing waits, with or without this option.
  if (applicationHealth(repository).isOn === false) return;
  for (const { document, children } of rootsOf(repository)) {
    const syncOptions = APPLICATION.read(document).value.spec.syncPolicy?.syncOptions ?? [];
    const index = syncOptions.indexOf('ApplyOutOfSyncOnly=true');
    if (index < 0 || beforeLastWave(children).length === 0) continue;
    yield {
      site: at(document, 'spec', 'syncPolicy', 'syncOptions', index),
      message: `with ApplyOutOfSyncOnly=true, the sync waves of ${document.name} do not wait for a child that has not changed`,
      consequence:
        'A child that has failed is already applied, so the next retry skips it and continues with the later sync waves.',
      fix: 'remove ApplyOutOfSyncOnly=true from the root',
    };
  }
}

const ARGOCD_CM_WITHOUT_CHECK = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: argocd-cm }\ndata: {}\n';

/** A root with the children `db` and `api`, and an argocd-cm without a health check. */
function rootFiles(dbMetadata: string, apiMetadata: string): ExampleFiles {
  return {
    'argocd-cm.yaml': ARGOCD_CM_WITHOUT_CHECK,
    'root.yaml': application('root', '', 'apps'),
    'apps/all.yaml': `${application('db', dbMetadata)}---\n${application('api', apiMetadata)}`,
  };
}

export const rule: Rule = {
  id: 'wave/no-wait',
  severity: 'warning',
  summary: 'sync waves that do not wait for the Applications or ApplicationSets in them',
  consequence:
    'Argo CD has no built-in health check for Applications. Without one, each sync wave starts 2 seconds after the previous one.',
  fix: `set ${HEALTH_KEY} in argocd-cm`,
  details: `It is a warning if the repository has an argocd-cm without the check, and info if the check may be set somewhere else. The rule also finds a root with \`ApplyOutOfSyncOnly=true\`, and the health check from an earlier release of waves. This health check waits correctly:\n\n\`\`\`lua\n${SOUND_CHECK}\`\`\``,
  upstream: SYNC,
  examples: () => [
    {
      files: rootFiles('', wave('"1"')),
      repair: ['data: {}', `data:\n  ${HEALTH_KEY}: |\n    -- the check above, which waits for Synced and Healthy`],
    },
  ],
  nearMisses: () => [
    {
      why: 'There is no health check, but both children are in the same sync wave, so neither should wait for the other.',
      files: rootFiles(wave('"1"'), wave('"1"')),
    },
  ],
  *check(repository) {
    yield* unawaitedApplications(repository);
    yield* unawaitedSets(repository);
    yield* rootsThatSkipChildren(repository);
  },
};
