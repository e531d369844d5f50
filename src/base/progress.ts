/** Told how far some work is, and without arguments that it has ended. */
export type Watcher = (state?: { readonly label: string; readonly done: number; readonly total: number }) => void;

let watcher: Watcher | undefined;

export function watchProgress(next: Watcher): void {
  watcher = next;
}

function* watched<T>(label: string, items: readonly T[], tell: Watcher): Generator<T> {
  try {
    for (const [done, item] of items.entries()) {
      tell({ label, done, total: items.length });
      yield item;
    }
  } finally {
    tell();
  }
}

/** `items`, for a loop that may be long. */
export function tracked<T>(label: string, items: readonly T[]): Iterable<T> {
  return watcher ? watched(label, items, watcher) : items;
}
