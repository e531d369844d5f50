import { cached, groupBy, unique } from '../../../base/data';
import { nameGlob } from '../../../base/glob';
import { at } from '../../../base/position';
import { formatList } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { isBuiltIn } from '../../../kube/scope';
import type { Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { ExampleFiles, Rule } from '../../../model/rule';
import { application, CONFIG_MAP, OWN_URL, wave } from '../../samples';
import type { Contents } from '../contents';
import { hasBuiltInHealthCheck } from '../health-kinds';
import { settingTexts } from '../installation';
import { APP_PROJECT, APPLICATION, APPLICATION_SET } from '../kinds';
import { inSyncOrder, turnText } from '../sync-order';
import { distinctContents } from './synced-contents';
import { SYNC } from './upstream';

/** The three ways to name a kind: in a key of argocd-cm, in its `resource.customizations`, and for the operator. */
const NAMED_KIND =
  /health\.([\w.*-]+)_([\w*]+)|(?<![\w.*-])([\w.*-]+)\/([\w*]+)["']?:\s+health\.lua|group:\s*["']?([\w.*-]+)["']?\s+kind:\s*["']?([\w*]+)/g;

const addedChecks = cached((repository: Repository) =>
  settingTexts(repository).flatMap(({ text }) =>
    [...text.matchAll(NAMED_KIND)].map((match) => nameGlob(match.slice(1).filter(Boolean).join('/'))),
  ),
);

function hasHealthCheck(repository: Repository, document: Document): boolean {
  return (
    hasBuiltInHealthCheck(document) ||
    addedChecks(repository).some((matches) => matches(`${document.group}/${document.kind}`))
  );
}

/** A wave of these has a rule of its own, or needs no wait. */
const isOfArgoCd = (document: Document): boolean =>
  [APPLICATION, APPLICATION_SET, APP_PROJECT].some((kind) => kind.has(document));

function* wavesWithoutHealth(repository: Repository, { resources }: Contents): Iterable<Report> {
  const applied = inSyncOrder(resources);
  const turns = [...groupBy(applied, ({ turn }) => turnText(turn)).values()];
  for (const [index, members] of turns.slice(0, -1).entries()) {
    const [{ turn }] = members;
    const next = turns[index + 1][0].turn;
    const documents = members.map(({ document }) => document);
    const custom = documents.filter((document) => !isBuiltIn(document));
    // If the wave has anything that is waited for, the user may mean only that.
    const waitsForSomething = documents.some(
      (document) => isOfArgoCd(document) || hasHealthCheck(repository, document),
    );
    if (custom.length === 0 || next.phase !== turn.phase || waitsForSomething) continue;
    const kinds = unique(custom.map(({ kind }) => kind));
    yield {
      site: at(custom[0], 'kind'),
      message: `${turnText(next)} does not wait for ${custom[0].subject} in ${turnText(turn)}, because Argo CD has no health check for ${formatList(kinds, 2)}`,
      fix: `if the later wave needs it to be ready, add \`resource.customizations.health.${custom[0].group}_${custom[0].kind}\` to argocd-cm`,
    };
  }
}

/** An Application with an object of the given type in an early sync wave. */
function earlyObject(apiVersion: string, kind: string): ExampleFiles {
  return {
    'shop/first.yaml': `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: orders\n${wave('"-1"')}`,
    'shop/settings.yaml': CONFIG_MAP,
    'shop.yaml': application('shop', '', 'shop'),
    ...OWN_URL,
  };
}

export const rule: Rule = {
  id: 'wave/no-health',
  severity: 'info',
  summary: 'a sync wave that is not waited for, because its custom resources have no health check',
  consequence: 'The next sync wave starts at once, even while the object says that it is not ready.',
  fix: 'add a health check for the kind to argocd-cm',
  upstream: SYNC,
  examples: () => [{ files: earlyObject('example.com/v1', 'Queue'), repair: ['"-1"', '"0"'] }],
  nearMisses: () => [
    {
      why: 'Argo CD has a health check of its own for this custom kind.',
      files: earlyObject('cert-manager.io/v1', 'Certificate'),
    },
  ],
  *check(repository) {
    for (const contents of distinctContents(repository))
      if (!contents.isPartial) yield* wavesWithoutHealth(repository, contents);
  },
};
