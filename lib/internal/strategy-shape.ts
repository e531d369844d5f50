import { isData } from '../../src/base/data';
import { BOOLEAN, checkedLater, listOf, mapOf, mapWith, type Shape, TEXT } from './shapes';

const REQUIREMENT_FIELDS = mapWith({ key: TEXT, values: listOf(TEXT) });

/** A missing key counts as a key of the wrong type. */
const requirementShape: Shape = (value, path) =>
  REQUIREMENT_FIELDS(isData(value) ? { ...value, key: value.key ?? null } : value, path);

/** The Kubernetes form of a `Selector`. The short form is checked when it is read. */
export const SELECTOR_SHAPE = checkedLater(
  mapWith({ matchLabels: mapOf(TEXT), matchExpressions: listOf(requirementShape) }),
);

const STEP_SHAPE = mapWith({ select: SELECTOR_SHAPE, group: TEXT });

/** Reading a strategy reports a step that is not a map. */
const stepsShape: Shape = (steps, path) => {
  if (!Array.isArray(steps)) return [];
  return steps.flatMap((step, index) => (isData(step) ? STEP_SHAPE(step, [...path, index]) : []));
};

const FIELDS = mapWith({ steps: stepsShape, allAtOnce: BOOLEAN, description: TEXT });

/** The shape of `RolloutStrategyProps`. Reading a strategy reports one that is not a map. */
export const STRATEGY_SHAPE: Shape = (value, path) => (isData(value) ? FIELDS(value, path) : []);
