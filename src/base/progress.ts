/** Is called with the progress of some work, and without arguments when that work has ended. */
export type Watcher = (state?: { readonly label: string; readonly done: number; readonly total: number }) => void;

let watcher: Watcher | undefined;

export function watchProgress(newWatcher: Watcher): void {
  watcher = newWatcher;
}

function* reportingProgress<T>(label: string, items: readonly T[], report: Watcher): Generator<T> {
  try {
    for (const [done, item] of items.entries()) {
      report({ label, done, total: items.length });
      yield item;
    }
  } finally {
    report();
  }
}

/** Reports the progress of work that is not a loop. Call it without a state when the work has ended. */
export const reportProgress: Watcher = (state) => watcher?.(state);

/** Wraps the items of a loop that may take long, so that the loop reports its progress. */
export function tracked<T>(label: string, items: readonly T[]): Iterable<T> {
  return watcher ? reportingProgress(label, items, watcher) : items;
}
