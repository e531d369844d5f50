import { at, keyOf } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { weightedStepsOf } from '../details';
import { CANARY_PATH } from '../kinds';
import { type RolloutUnit, rolloutsOf } from '../read';

const PATH = [...CANARY_PATH, 'replicaProgressThreshold'];
const withThreshold = (threshold: string) =>
  brokenCanary('      steps:', `      replicaProgressThreshold: { ${threshold} }\n      steps:`);

function* misplaced({ document, manifest }: RolloutUnit): Iterable<Report> {
  for (const { path } of manifest.faults.filter(
    ({ kind, path }) => kind === 'unknown' && /progress.?thre?sh/i.test(String(path.at(-1))),
  )) {
    // The YAML source has a field of this name, with a rule of its own.
    if (path.join() === [...CANARY_PATH, 'progressThreshold'].join()) continue;
    yield {
      site: keyOf(at(document, ...path)),
      message: `${document.subject} has ${quote(path.at(-1))} where the controller does not read it`,
      consequence: path.includes('steps')
        ? 'It is dropped, which leaves an empty step, and that makes the Rollout invalid.'
        : 'It is dropped, so every step waits for all its pods.',
      fix: 'write it as spec.strategy.canary.replicaProgressThreshold, with `type` and `value`; it covers every step',
      claims: [path],
    };
  }
}

export const rule: Rule = {
  id: 'rollout/threshold',
  severity: 'error',
  summary: 'a progress threshold that is misplaced, misspelt or can never be met',
  consequence: 'The step never finishes, even with every pod available.',
  fix: 'lower it, or use a percentage',
  upstream: 'Argo Rollouts 1.9.1, `ReplicaProgressThresholdMet` in utils/replicaset/canary.go',
  examples: () => [
    { ...withThreshold('type: Pods, value: 3'), repair: ['value: 3', 'value: 2'] },
    { ...withThreshold('type: Percentage, value: 90'), repair: ['Percentage', 'Percent'] },
  ],
  *check(repository) {
    for (const rollout of rolloutsOf(repository)) {
      const { document, manifest } = rollout;
      yield* misplaced(rollout);
      const threshold = manifest.value.spec.strategy?.canary?.replicaProgressThreshold;
      if (!threshold || manifest.faults.some(({ path }) => path[3] === PATH[3])) continue;
      const { type, value } = threshold;
      const stuck = weightedStepsOf(rollout).find(({ detail }) => detail.proceedAt === null);
      const site = at(document, ...PATH, 'value');
      if (type !== 'Percent' && type !== 'Pods') {
        const consequence = `Nothing checks the type, and any other acts as Pods: every step waits for ${formatCount(value, 'pod')}.`;
        yield {
          site: at(document, ...PATH, 'type'),
          message: `the threshold type ${quote(type)} of ${document.subject} is neither Percent nor Pods`,
          consequence,
          fix: `write ${/^(per|%)/i.test(type) ? 'Percent' : 'Pods'}`,
        };
      } else if (type === 'Percent' && value > 100) {
        yield {
          site,
          message: `the threshold of ${value}% in ${document.subject} can never be met`,
          fix: 'write 100 or less',
        };
      } else if (stuck) {
        const isSure =
          (manifest.value.spec.replicas !== undefined || stuck.detail.weight === 0) &&
          !repository.isUnfinished(document);
        const message = `the threshold of ${formatCount(value, 'pod')} in ${document.subject} cannot be met at ${stuck.name}, which has ${stuck.detail.canary} with ${formatCount(rollout.detail.replicas, 'replica')}`;
        yield {
          site,
          message,
          related: [{ site: stuck.at, note: 'stalls here' }],
          ...(!isSure && { severity: 'info' }),
        };
      }
    }
  },
};
