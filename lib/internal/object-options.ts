// What the constructs that take `ObjectProps` share at run time.

import { checkedLater, LIST, MAP, shapeOf, TEXT } from './shapes';

/** The names of the props in `ObjectProps`. */
export const OBJECT_OPTIONS = ['name', 'namespace', 'labels', 'annotations', 'finalizers', 'suppress'];

/** The shapes of the props in `ObjectProps`. */
export const OBJECT_FIELDS = {
  name: checkedLater(TEXT),
  namespace: TEXT,
  labels: MAP,
  annotations: MAP,
  finalizers: LIST,
  suppress: MAP,
};

function isAbsentOrIterable(value: unknown): boolean {
  return !value || Symbol.iterator in Object(value);
}

/** What a constructor needs in order to build the object's metadata at all. */
export const METADATA_FIELDS = { finalizers: shapeOf('a list', isAbsentOrIterable) };
