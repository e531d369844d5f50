import { type Breach, findBreach } from '../../analysis/prove';
import { unitGraphOf } from '../../analysis/units';
import { at } from '../../base/position';
import { CLUSTERS, program } from '../../engines/samples';
import { keepsSources } from '../../model/releasing';
import type { ExampleFiles, Rule } from '../../model/rule';
import { isKnown } from '../../model/unit';

const REMOVE_PATCH = 'remove the patch or the option that changes the generated steps or their labels';

const ADVICE: Record<Breach['promise'], { consequence: string; fix: string }> = {
  coverage: {
    consequence: 'These targets would never be installed or updated.',
    fix: 'correct their labels, add a last step with no `select`, or narrow `clusters`',
  },
  gate: {
    consequence: 'A release would continue without approval.',
    fix: `mark a step that has targets as manual, or ${REMOVE_PATCH}`,
  },
  order: { consequence: 'A bad release would not stop in the step in which it fails.', fix: REMOVE_PATCH },
  limit: { consequence: 'A bad release would reach more targets than the strategy allows.', fix: REMOVE_PATCH },
  finish: { consequence: 'Even a good release would stall in that step.', fix: REMOVE_PATCH },
  release: {
    consequence: 'A target could get a release that has not been promoted to it.',
    fix: 'remove the patch that changes its source, its strategy, its labels or its templatePatch',
  },
};

const UNCOVERED_WITH_RELEASES = 'These targets would be promoted with the last step, which may not be what you meant.';

const BREACH_TEXT: Record<Breach['promise'], string> = {
  coverage: 'has targets that its strategy does not cover',
  gate: 'skips a gate of its strategy',
  order: 'breaks the order of its strategy',
  limit: 'exceeds a limit of its strategy',
  finish: 'cannot finish its rollout',
  release: 'does not follow its releases',
};

/** An app with a bundle whose last step allows one cluster at a time, followed by `patch`. */
function patchedBundle(patch: string): ExampleFiles {
  return {
    ...program(`new waves.Inventory(app, 'clusters', { file: 'clusters.yaml' });
const web = new waves.FleetBundle(new waves.FleetRepo(app, 'edge'), 'web', {
  helm: { repo: 'https://charts.example.com', chart: 'web', version: '1.0.0' },
  strategy: { steps: [{ name: 'canary', select: { env: 'canary' } }, { name: 'prod', maxUpdate: 1 }] },
});
${patch}`),
    'clusters.yaml': CLUSTERS,
  };
}

/** A line of the app that overwrites the limit of that last step. */
function limitPatch(limit: string): string {
  return `ApiObject.of(web).addJsonPatch(JsonPatch.replace('/rolloutStrategy/partitions/2/maxUnavailable', ${limit}));`;
}

export const rule: Rule = {
  id: 'strategy/promise',
  severity: 'error',
  summary: 'generated manifests that break the order, limit, coverage or a gate of their strategy',
  consequence: 'The rollout would not do what its strategy says.',
  fix: `for a target that is in no step, correct its labels or add a step. Otherwise ${REMOVE_PATCH}`,
  details:
    'Only synth runs this rule. It simulates an update and a first install of the generated manifests, after any patches. For a set with releases, it checks that each Application gets what releases.yaml says. It needs to know the targets.',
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
  examples: () => [{ files: patchedBundle(limitPatch('3')), repair: [`${limitPatch('3')}\n`, ''] }],
  nearMisses: () => [
    {
      why: 'A patch changes a limit to a percentage, which allows the same number of clusters as the strategy does.',
      files: patchedBundle(limitPatch("'25%'")),
    },
  ],
  *check(repository) {
    if (!repository.synth || repository.synth.hasRejectedOrder) return;
    const graph = unitGraphOf(repository);
    for (const unit of graph.planned) {
      const { type, name, document } = unit;
      const declared = repository.intentOf(document)?.steps;
      if (!declared || !isKnown(unit) || !repository.isSelected(document.file)) continue;
      const breach = findBreach(unit, graph, declared);
      if (!breach) continue;
      yield {
        site: at(document),
        message: `${type.kind} ${name} ${BREACH_TEXT[breach.promise]}: ${breach.message}`,
        about: breach.promise,
        ...ADVICE[breach.promise],
        ...(breach.promise === 'coverage' && keepsSources(unit) && { consequence: UNCOVERED_WITH_RELEASES }),
      };
    }
  },
};
