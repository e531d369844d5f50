import {
  bypassedContainers,
  staleDependencies,
  stepsPromotedTogether,
  switchesToUpdated,
} from '../../analysis/diff/bypasses';
import { unreleasedEdits } from '../../analysis/diff/promotions';
import { at } from '../../base/position';
import { formatList } from '../../base/text';
import {
  APPLICATION_SET,
  application,
  broken,
  chart,
  DEPLOYMENT,
  INVENTORY,
  onBothSides,
  wave,
} from '../../engines/samples';
import type { ChangeSet, UnitChange } from '../../model/change';
import type { Report } from '../../model/finding';
import type { Example, Rule } from '../../model/rule';
import { formatTargetCount } from '../../model/words';

const TWO_COMMITS = 'merge the update first, wait until it is ready everywhere, and switch in a later commit';

function* roundWaves(change: UnitChange, all: ChangeSet): Iterable<Report> {
  for (const [container, { names, earlier }] of bypassedContainers(change, all)) {
    const first = formatList(earlier, 3);
    yield {
      site: container.at,
      message: `${formatList(names, 3)} will sync this change at once, without waiting for ${first} in an earlier sync wave of ${container.name}`,
      consequence:
        "Sync waves order only the edits to the children's own manifests. A child that follows a branch syncs a commit to its files as soon as it sees it.",
      fix: `merge the part for ${first} first, or pin each child to a revision and change the pins instead`,
    };
  }
}

function* roundSteps(change: UnitChange): Iterable<Report> {
  const { after, changedByFiles, blastRadius } = change;
  if (!after) return;
  const site = after.definition().strategy?.at ?? after.at;
  const { words } = after.type;
  const inRace = blastRadius.change?.inRace;
  if (after.race?.cause === 'branch' && changedByFiles.length > 0 && inRace)
    yield {
      site,
      message: `the steps of ${after.name} follow one branch, so this change can reach ${formatTargetCount(words, inRace)} at once${after.race.passesGate ? ', even past a gate' : ''}`,
      fix: 'give the set `releases`, or give each step its own revision and update one step per commit',
    };
  const together = stepsPromotedTogether(change).map(({ name }) => words.step(name));
  if (together.length > 0)
    yield {
      site,
      message: `this change gives ${formatList(together)} of ${after.name} a new revision at once, so a later step can sync first`,
      fix: 'update one step per commit',
    };
}

function* roundReleases(change: UnitChange): Iterable<Report> {
  const { after, changed } = change;
  const targets = unreleasedEdits(change, changed);
  if (!after || targets.length === 0) return;
  yield {
    site: after.at,
    message: `this change reaches ${formatTargetCount(after.type.words, targets.length)} in several steps of ${after.name} at once, because it edits more than the source`,
    consequence:
      'A release freezes only the source. Any other field, such as the destination or the sync policy, is the same in every step.',
    fix: 'check that the edit is safe everywhere, or make it with a template that selects some clusters first',
  };
}

function* roundDependencies(change: UnitChange, all: ChangeSet): Iterable<Report> {
  const { name, type } = change.unit;
  const stale = staleDependencies(change, all);
  for (const { edge, dependency, isNew, targets } of stale) {
    const where = formatTargetCount(type.words, targets.length);
    const both = `this change both updates ${dependency.name} and`;
    yield {
      site: edge.at,
      message: isNew
        ? `${both} switches ${name} over to it`
        : `${both} ${name}, and ${name} can go first on ${where} (${formatList(targets, 3)})`,
      consequence: `A dependency ignores versions. Until its update begins on a cluster, the old version of ${dependency.name} counts as ready there.`,
      fix: isNew ? TWO_COMMITS : `merge the update of ${dependency.name} first, and wait until it is ready everywhere`,
    };
  }
  if (stale.some(({ isNew }) => isNew)) return;
  for (const [service, workload] of switchesToUpdated(change, all))
    yield {
      site: at(service.after ?? change.unit.document, 'spec', 'selector'),
      message: `this change both updates ${workload.kind} ${workload.name} and switches Service ${service.name} over to it`,
      consequence:
        'The Service switches at once, so traffic reaches pods of the old version, or pods that are not ready.',
      fix: TWO_COMMITS,
    };
}

const UPDATED = DEPLOYMENT.replace('web:1', 'web:2');
const ROOT = {
  'root.yaml': application('root', '', 'apps'),
  'apps/db.yaml': application('db', wave('"0"'), 'db'),
  'apps/web.yaml': application('web', wave('"1"'), 'web'),
  'db/db.yaml': DEPLOYMENT.replaceAll('web', 'db'),
  'web/web.yaml': DEPLOYMENT,
};
const DB_UPDATE = { 'new/db/db.yaml': UPDATED.replaceAll('web', 'db') };

function bothWaves(): Example {
  const files = { ...onBothSides(ROOT), ...DB_UPDATE, 'new/web/web.yaml': UPDATED };
  return { files, repair: ['example/web:2', 'example/web:1'] };
}

function blueAndGreen(): Example {
  const service = (live: string, version: string): string =>
    chart('service', `dependsOn: [{ name: ${live} }]\n`).replace('1.0.0', version);
  const others = {
    ...INVENTORY,
    ...onBothSides({ 'blue/fleet.yaml': chart('blue') }),
    'old/green/fleet.yaml': chart('green'),
    'old/service/fleet.yaml': service('blue', '1.0.0'),
    'new/service/fleet.yaml': service('green', '1.1.0'),
  };
  return broken('new/green/fleet.yaml', chart('green'), 'green, version: 1.0.0', 'green, version: 2.0.0', others);
}

export const rule: Rule = {
  id: 'change/unordered',
  severity: 'warning',
  summary: 'a change that goes round the steps or sync waves which were meant to order it',
  consequence:
    'Each Application looks for new commits by itself. One in a later step that sees the commit first also syncs it first.',
  fix: 'split the change into commits, and merge them in the order that you need',
  details: `Only \`waves diff\` reports this. It finds these cases:

- Children in several sync waves of a root get the change from a branch, and not from the root.
- Several steps of a set get the change from one branch, or get a new revision each in one commit.
- A set with releases gets an edit outside its source, such as a new destination, in several steps.
- A bundle and its dependency both change, and the bundle reaches some cluster in an earlier partition.
- One commit both updates a colour of a blue/green pair and switches to it.`,
  upstream:
    'argo-cd controller/appcontroller.go autoSync; fleet internal/cmd/agent/deployer/deployer.go checkDependency',
  examples: () => [bothWaves(), blueAndGreen()],
  nearMisses: () => [
    {
      why: 'Only one child changes, so there is nothing to wait for.',
      files: { ...onBothSides(ROOT), ...DB_UPDATE },
    },
    {
      why: 'The change edits the manifests of both children, which the root applies in the order of their sync waves.',
      files: {
        ...onBothSides(ROOT),
        'new/apps/db.yaml': ROOT['apps/db.yaml'].replace('project: default', 'project: data'),
        'new/apps/web.yaml': ROOT['apps/web.yaml'].replace('project: default', 'project: shop'),
      },
    },
    {
      why: 'The steps of a set follow one branch, but the change reaches only one of them.',
      files: {
        ...onBothSides({
          'web.yaml': APPLICATION_SET.replace('path: web,', 'path: "web/{{.env}}",'),
          'web/dev/web.yaml': DEPLOYMENT,
          'web/prod/web.yaml': DEPLOYMENT,
        }),
        'new/web/dev/web.yaml': UPDATED,
      },
    },
  ],
  compare: (change, all) => [
    ...roundWaves(change, all),
    ...roundSteps(change),
    ...roundReleases(change),
    ...roundDependencies(change, all),
  ],
};
