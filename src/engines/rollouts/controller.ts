import { type Controller, HEALTHY, type Run, WAITING } from '../../model/run';

/** The first stage of a blue/green. */
export const PREVIEW = 'preview';

/** Takes a canary's weights one at a time. Each is the one target of its step. */
export function canaryController<At>(run: Run<At>): Controller<At> {
  const { steps } = run.rollout;
  const isOpen = (index: number): boolean =>
    run.states[index] !== HEALTHY || Boolean(steps[index].pauses) || steps[index].proceedAt === null;
  const current = (): number => steps.findIndex((_, index) => isOpen(index));
  return {
    changed: () => {},
    reconcile() {
      const index = current();
      if (run.states[index] === WAITING && !steps[index].gate) run.start(index);
    },
    holds() {
      const index = current();
      if (index < 0) return [];
      const { name, weight, canary, proceedAt, gate, at } = steps[index];
      if (gate || (run.states[index] === HEALTHY && proceedAt !== null))
        return [
          {
            message: `it is paused ${gate ? 'before' : weight === undefined ? 'at' : 'after'} ${name} until a person promotes it`,
            setting: name === PREVIEW ? 'autoPromotionEnabled: false' : 'pause: {}',
            approval: name,
            at,
          },
        ];
      const usual = weight === undefined ? undefined : 'setWeight';
      const message =
        proceedAt === null
          ? `${name} has ${canary} canary pods, and its threshold needs more`
          : `${name} needs ${proceedAt} of its ${canary} canary pods to be available`;
      return [{ message, setting: proceedAt === canary ? usual : 'replicaProgressThreshold', at }];
    },
  };
}
