/** What `waves promote` is asked to do, apart from `--init`. */
export interface PromoteRequest {
  /** The gates to pass. */
  readonly approve?: readonly string[];
  /** Make one move, and take every target to be healthy. */
  readonly isUnchecked?: boolean;
  /** Make that move in every step. */
  readonly isAllAtOnce?: boolean;
  /** Let the declared source go on although it was rolled back. */
  readonly retries?: boolean;
}
