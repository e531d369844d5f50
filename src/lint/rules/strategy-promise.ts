import { type Breach, breachOf } from '../../analysis/prove';
import { unitGraphOf } from '../../analysis/units';
import { at } from '../../base/position';
import { CLUSTERS, program } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { isKnown } from '../../model/unit';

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

const PROMISE_WORDS: Record<Breach['promise'], string> = {
  coverage: 'of coverage',
  gate: 'of a gate',
  order: 'of order',
  limit: 'of limit',
  finish: 'to finish',
};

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
    if (!repository.synth || repository.synth.hasRejectedOrder) return;
    const graph = unitGraphOf(repository);
    for (const unit of graph.planned) {
      const { type, name, document } = unit;
      const declared = repository.intentOf(document)?.steps;
      if (!declared || !isKnown(unit) || !repository.isSelected(document.file)) continue;
      const breach = breachOf(unit, graph, declared);
      if (!breach) continue;
      yield {
        site: at(document),
        message: `${type.kind} ${name} breaks its promise ${PROMISE_WORDS[breach.promise]}: ${breach.message}`,
        about: breach.promise,
        ...ADVICE[breach.promise],
      };
    }
  },
};
