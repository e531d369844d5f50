// The run-time shapes of the props that Applications, roots, sets and stacks share.

import { OBJECT_FIELDS, OBJECT_OPTIONS } from '../internal/object-options';
import { BOOLEAN, checkedLater, LIST, listOf, MAP, mapWith, type Shape } from '../internal/shapes';
import { SELECTOR_SHAPE, STRATEGY_SHAPE } from '../internal/strategy-shape';

/** The props of an Application that are not fields of its spec. */
export const APPLICATION_OPTIONS = [...OBJECT_OPTIONS, 'dependsOn', 'autoSync', 'createNamespace'];

export const SPEC_FIELDS = {
  autoSync: BOOLEAN,
  createNamespace: BOOLEAN,
  destination: MAP,
  source: checkedLater(MAP),
  sources: checkedLater(listOf(MAP)),
  syncPolicy: mapWith({ syncOptions: checkedLater(LIST) }),
};

const METADATA_SHAPE = mapWith({ labels: MAP, annotations: checkedLater(MAP), finalizers: checkedLater(LIST) });

const NESTED_GENERATORS = mapWith({ generators: listOf((value, path) => GENERATOR_SHAPE(value, path)) });
const GENERATOR_SHAPE: Shape = mapWith({
  list: mapWith({ elements: listOf(MAP) }),
  matrix: NESTED_GENERATORS,
  merge: NESTED_GENERATORS,
});

/** What a set and a stack have in common. */
export const SET_FIELDS = {
  ...OBJECT_FIELDS,
  strategy: STRATEGY_SHAPE,
  clusters: SELECTOR_SHAPE,
  elements: listOf(MAP),
  generators: listOf(checkedLater(GENERATOR_SHAPE)),
  template: mapWith({ metadata: METADATA_SHAPE }),
};
