import type { Unknown } from './finding';

/** A value, or the reason why there is none. */
export interface Known<T> {
  readonly value?: T;
  /** Why the value cannot be known offline, and what would let us know. */
  readonly unknown?: Unknown;
  /** Why the controller would do nothing at all. */
  readonly error?: string;
}
