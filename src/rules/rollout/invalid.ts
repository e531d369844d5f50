import { at } from '../../core/position';
import { ROLLOUT } from '../../rollouts/kinds';
import { invalidities } from '../../rollouts/validate';
import type { Rule } from '../rule';
import { brokenCanary } from '../samples';

export const rule: Rule = {
  id: 'rollout/invalid',
  severity: 'error',
  summary: 'what the controller would mark InvalidSpec',
  consequence: 'The API server accepts it, and the controller then marks the Rollout Degraded and stops acting on it.',
  fix: 'correct the spec as the finding says',
  upstream: 'Argo Rollouts 1.9.1, pkg/apis/rollouts/validation/validation.go',
  examples: () => [brokenCanary('24h', '1d'), brokenCanary('setWeight: 20', 'setWeight: 150')],
  *check(repository) {
    for (const { document, value, faults } of repository.objects(ROLLOUT)) {
      for (const [path, message, fix, missing] of invalidities(value.spec)) {
        // A field that is misspelt or mistyped only seems to be missing.
        const isExplained = faults.some((fault) => missing || fault.path.slice(0, path.length).join() === path.join());
        if (!isExplained && !(missing && repository.isUnfinished(document)))
          yield { site: at(document, ...path), message: `${document.subject} ${message}`, fix, about: message };
      }
    }
  },
};
