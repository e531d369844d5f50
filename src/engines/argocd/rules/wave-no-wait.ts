import { dig, groupBy, unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatList } from '../../../base/text';
import { parentPath } from '../../../base/tree';
import type { Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { application, wave } from '../../samples';
import { HEALTH_FOLDER, HEALTH_KEY, SOUND_CHECK } from '../health-check';
import { applicationHealth, checksSetHealth, outdatedHealthCheck } from '../installation';
import { APPLICATION, APPLICATION_SET, SYNC_WAVE } from '../kinds';
import { type Child, isAwaitedSet, isSameApplication, rootsOf } from '../read-roots';
import { compareTurns, turnOf } from '../sync-order';
import { SYNC } from './upstream';

const hasWave = ({ document }: Child): boolean => dig(document.raw, 'metadata', 'annotations', SYNC_WAVE) !== undefined;
const notLast = (children: readonly Child[]): Child[] =>
  children.filter(({ turn }) => compareTurns(turn, children[children.length - 1].turn) < 0);

function* ofApplications(repository: Repository): Iterable<Report> {
  const { on, weak, site } = applicationHealth(repository);
  const roots = rootsOf(repository).filter(({ document, children }) =>
    notLast(children).some((child) => APPLICATION.has(child.document) && child.document !== document),
  );
  const nested = new Set(
    roots.flatMap((root) =>
      root.children.map(({ document }) => document).filter((child) => !isSameApplication(child, root.document)),
    ),
  );
  // The finding goes on an outermost root.
  roots.sort((a, b) => Number(nested.has(a.document)) - Number(nested.has(b.document)));
  const first = roots.find(({ document }) => repository.isSelected(document.file));
  const outdated = outdatedHealthCheck(repository);
  if (!first || (on && !weak && !outdated)) return;
  const waves = `the sync waves of ${formatList(unique(roots.map(({ document }) => document.name)), 3)}`;
  const output = repository.outputOf(first.document.file);
  const check = output
    ? `${output.folder}/${HEALTH_FOLDER}/argocd-cm.patch.yaml or helm-values.yaml`
    : `the health check that \`waves explain wave/no-wait\` prints`;
  const place = first.at;
  if (outdated)
    yield {
      site: place,
      message: `${waves} rest on the health check of an earlier waves release, in ${outdated}`,
      consequence: "Once a child's failed sync is reverted, that check holds its root for ever.",
      fix: `replace it with ${check}`,
    };
  else if (on === false)
    yield {
      site: place,
      message: `${waves} do not wait: Argo CD has no health check for Applications`,
      related: site ? [{ site, note: `has no ${HEALTH_KEY}` }] : [],
      fix: `install ${check}; if an installer adds one, set \`installed: { applicationHealthCheck: true }\` in waves.yaml`,
    };
  else if (weak)
    yield {
      site: place,
      severity: 'info',
      message: `${waves} wait only for health`,
      consequence: 'A child is Healthy before it has synced, so the next wave can start early.',
      fix: `install ${check}`,
    };
  else
    yield {
      site: place,
      severity: 'info',
      message: `${waves} wait only if Argo CD has a health check for Applications`,
      fix: `install ${check}, then set \`installed: { applicationHealthCheck: true }\` in waves.yaml`,
    };
}

/** The children of hand-written roots; and sets with waves that stand side by side under a root that is not seen, or in patches. */
function families(repository: Repository): (readonly Child[])[] {
  const roots = rootsOf(repository);
  const seen = new Set(roots.flatMap(({ children }) => children.map(({ document }) => document)));
  const loose = repository.documents().filter((document) => APPLICATION_SET.has(document) && !seen.has(document));
  const waved = loose
    .flatMap((document): Child[] => [turnOf({ document }) ?? []].flat().map((turn) => ({ document, turn })))
    .filter(hasWave);
  const folders = [...groupBy(waved, ({ document }) => parentPath(document.file)).values()].map((children) =>
    children.sort((a, b) => compareTurns(a.turn, b.turn)),
  );
  return [
    ...roots.filter(({ document }) => !repository.outputOf(document.file)).map(({ children }) => children),
    ...folders,
  ];
}

function* ofSets(repository: Repository): Iterable<Report> {
  for (const children of checksSetHealth(repository) ? [] : families(repository)) {
    const isSet = ({ document }: Child): boolean => APPLICATION_SET.has(document);
    const leads = (child: Child): boolean =>
      hasWave(child) || children.some((other) => isSet(other) && compareTurns(child.turn, other.turn) < 0);
    const sets = notLast(children).filter(
      (child) => isSet(child) && leads(child) && !isAwaitedSet(repository, child.document),
    );
    const marked =
      sets.find(hasWave) ?? children.find((child) => hasWave(child) && isSet(child)) ?? children.find(hasWave);
    if (sets.length === 0 || !marked) continue;
    yield {
      site: at(marked.document, 'metadata', 'annotations', SYNC_WAVE),
      message: `later waves do not wait for the Applications of the ApplicationSet ${formatList(unique(sets.map(({ document }) => document.name)), 3)}`,
      consequence:
        'A set counts as healthy once it has created its Applications, whatever their state, so the waves order only the creation of the sets.',
      fix: 'put the Applications in one set and order them with RollingSync steps, or make them children of a root',
    };
  }
}

function* ofSkippedChildren(repository: Repository): Iterable<Report> {
  for (const { document, children } of applicationHealth(repository).on === false ? [] : rootsOf(repository)) {
    const index =
      APPLICATION.read(document).value.spec.syncPolicy?.syncOptions?.indexOf('ApplyOutOfSyncOnly=true') ?? -1;
    if (index < 0 || notLast(children).length === 0) continue;
    yield {
      site: at(document, 'spec', 'syncPolicy', 'syncOptions', index),
      message: `with ApplyOutOfSyncOnly=true, the sync waves of ${document.name} do not wait for a child that has not changed`,
      consequence:
        'A child that has failed is already applied, so the next retry skips it and goes on to the later waves.',
      fix: 'remove ApplyOutOfSyncOnly=true from the root',
    };
  }
}

export const rule: Rule = {
  id: 'wave/no-wait',
  severity: 'warning',
  summary: 'waves between Applications or ApplicationSets that do not wait',
  consequence:
    'Argo CD ships no health check for Applications, so without one each wave follows the last after 2 seconds.',
  fix: `set ${HEALTH_KEY} in argocd-cm`,
  details: `It is a warning where argocd-cm is seen without the check, and info where the setting may live elsewhere. It also finds a root with \`ApplyOutOfSyncOnly=true\`, and the check of an earlier waves release. This check is sound:\n\n\`\`\`lua\n${SOUND_CHECK}\`\`\``,
  upstream: SYNC,
  examples: () => [
    {
      files: {
        'argocd-cm.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: argocd-cm }\ndata: {}\n',
        'root.yaml': application('root', '', 'apps'),
        'apps/all.yaml': `${application('db')}---\n${application('api', wave('"1"'))}`,
      },
      repair: ['data: {}', `data:\n  ${HEALTH_KEY}: |\n    -- the check above, which waits for Synced and Healthy`],
    },
  ],
  *check(repository) {
    yield* ofApplications(repository);
    yield* ofSets(repository);
    yield* ofSkippedChildren(repository);
  },
};
