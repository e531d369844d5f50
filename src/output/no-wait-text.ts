import type { OrderNode } from '../analysis/report/order-graph';
import { isWhole, type OrderModel, skipsSteps } from '../analysis/report/order-model';

/** Why `later` does not wait for `earlier`, although it is declared to come after it. */
export function noWaitText(model: OrderModel, earlier: OrderNode, later: OrderNode, firstInstall: boolean): string {
  const unit = model.outlineOf(later.unit);
  const fallback = 'The controller goes on even if the earlier one fails.';
  if (!unit) return fallback;
  const { type } = unit;
  // Two sets in one wave are ordered by a dependency, and not by their root.
  const isSameStep = earlier.unit === later.unit && earlier.step === later.step;
  const isUnawaited =
    earlier.role === 'child' && !isSameStep && model.outlineOf(earlier.unit)?.unawaited?.includes(earlier.label);
  if (isUnawaited)
    return (
      type.whyUnordered?.(unit) ??
      `The ${type.words.unit} creates ${earlier.label}, and does not wait for it to be healthy.`
    );
  if (!firstInstall && later.role === 'child' && model.units.startedAtOnceIn(unit).includes(later.label))
    return `${later.label} follows a branch, so on an update it starts at once. The order holds only on a first install.`;
  const set = model.outlineOf(model.placeOf(later).unit) ?? unit;
  if (firstInstall && skipsSteps(set)) return 'A first install is not ordered.';
  const step = earlier.role === 'step' ? unit.steps[earlier.step ?? -1] : undefined;
  if (step?.joinsNext) return 'The two steps roll at the same time.';
  if (step) return `All of ${type.words.step(step.name)} may be unfinished when the next step starts.`;
  return isWhole(later) ? 'A failure of the dependency does not stop it on any cluster.' : fallback;
}
