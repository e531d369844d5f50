import { modelsOf } from '../../analysis/models';
import { type Breach, breachOf } from '../../analysis/prove';
import { at } from '../../base/position';
import { progressiveSyncs } from '../../engines/argocd/installation';
import { SYNC_WAVE } from '../../engines/argocd/kinds';
import { rootModels } from '../../engines/argocd/read-roots';
import { compareTurns, turnText } from '../../engines/argocd/sync-order';
import { CLUSTERS, program } from '../../engines/samples';
import type { Report } from '../../model/finding';
import { identity } from '../../model/intent';
import { isKnown } from '../../model/rollout';
import type { Rule } from '../../model/rule';
import type { IndexedRepository } from '../../repository/repository';

const UNPATCH = 'remove the patch or the option that changes the emitted steps or their labels';
const ADVICE: Record<Breach['promise'], { consequence: string; fix: string }> = {
  coverage: {
    consequence: 'They would never be installed or updated.',
    fix: 'correct their labels, add a last step with no `select`, or narrow `clusters`',
  },
  gate: {
    consequence: 'A release would go on with nobody approving it.',
    fix: `mark a step that has targets as manual, or ${UNPATCH}`,
  },
  order: { consequence: 'A bad release would not stop in its step.', fix: UNPATCH },
  limit: { consequence: 'A bad release would reach more targets than the strategy allows.', fix: UNPATCH },
  finish: { consequence: 'Even a good release would stall there.', fix: UNPATCH },
};

function* brokenEdges(repository: IndexedRepository): Iterable<Report> {
  for (const { children } of rootModels(repository)) {
    const siblings = new Map(
      children.map((child) => [identity(child.document.kind, child.document.namespace, child.document.name), child]),
    );
    for (const { document, turn } of children) {
      const late = repository
        .intentOf(document)
        ?.dependsOn?.map((key) => siblings.get(key))
        .find((other) => other && compareTurns(other.turn, turn) >= 0);
      if (!late) continue;
      yield {
        site: at(document, 'metadata', 'annotations', SYNC_WAVE),
        message: `${document.name} is in ${turnText(turn)}, but depends on ${late.document.name}, which is in ${turnText(late.turn)}`,
        consequence: 'It would not wait for its dependency.',
        fix: `remove the ${SYNC_WAVE} annotation or patch from both, so that the waves follow from dependsOn`,
      };
    }
  }
}

export const rule: Rule = {
  id: 'strategy/promise',
  severity: 'error',
  summary: 'emitted manifests that break the order, limit, coverage or a gate of their strategy',
  consequence: 'The rollout would not do what its strategy says.',
  fix: UNPATCH,
  details:
    'Only synth runs it. It simulates an update and a first install of what was emitted, after any patches, and needs to know the targets.',
  upstream: 'the models of Argo CD 3.5.1 and Fleet 0.16.1 that `waves simulate` uses',
  yieldsTo: [
    'appset/unmatched',
    'appset/step-label',
    'appset/operator',
    'appset/max-update',
    'appset/strategy-type',
    'appset/create-only',
    'fleet/ungated-partition',
    'fleet/zero-deadlock',
    'fleet/limit',
    'fleet/selector',
    'wave/invalid',
  ],
  examples: () => [
    {
      files: {
        ...program(`new waves.Inventory(app, 'clusters', { file: 'clusters.yaml' });
const web = new waves.FleetBundle(new waves.FleetRepo(app, 'edge'), 'web', {
  helm: { repo: 'https://charts.example.com', chart: 'web', version: '1.0.0' },
  strategy: { steps: [{ name: 'canary', select: { env: 'canary' } }, { name: 'prod', maxUpdate: 1 }] },
});
ApiObject.of(web).addJsonPatch(JsonPatch.replace('/rolloutStrategy/partitions/2/maxUnavailable', 3));`),
        'clusters.yaml': CLUSTERS,
      },
      repair: [
        "ApiObject.of(web).addJsonPatch(JsonPatch.replace('/rolloutStrategy/partitions/2/maxUnavailable', 3));\n",
        '',
      ],
    },
  ],
  *check(repository) {
    const { staged } = repository.options;
    if (!staged || staged.unsound) return;
    for (const model of modelsOf(repository)) {
      const { rollout, document } = model;
      const intent = repository.intentOf(document);
      // With the controller's flag off no set rolls, and that is reported once.
      const isOff = rollout.kind === 'ApplicationSet' && progressiveSyncs(repository).on === false;
      const breach =
        intent && isKnown(rollout) && !isOff && repository.isSelected(document.file)
          ? breachOf(model, intent)
          : undefined;
      if (breach)
        yield {
          site: at(document),
          message: `${rollout.kind} ${rollout.name} breaks its promise ${breach.promise === 'finish' ? 'to finish' : `of ${breach.promise === 'gate' ? 'a gate' : breach.promise}`}: ${breach.message}`,
          about: breach.promise,
          ...ADVICE[breach.promise],
        };
    }
    yield* brokenEdges(repository);
  },
};
