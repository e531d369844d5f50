import { groupBy } from '../base/data';
import type { Remote } from '../model/checkout';
import { keyOfRemote } from '../render/downloads';
import { type FetchResult, fetchRemote, remoteText } from '../render/fetch';
import type { Invocation } from '../repository/invocation';
import type { IndexedRepository } from '../repository/repository';
import { sidesSince } from '../repository/sides';
import { readingOf, readQuietly } from './read';

export interface FetchOptions extends Invocation {
  /** A branch, tag or commit, whose merge base with the work tree is fetched for too. */
  readonly base?: string;
  /** Called before each download. The total grows when a download turns out to need others. */
  readonly onStart: (source: string, position: number, total: number) => void;
  readonly onResult: (result: FetchResult) => void;
}

function wantedRemotes(options: FetchOptions): Remote[] {
  const repositories: IndexedRepository[] = [readQuietly(options).repository];
  if (options.base !== undefined) repositories.push(sidesSince(options.base, [], readingOf(options)).before);
  return repositories.flatMap((repository) => {
    repository.plan(repository.renderables());
    return repository.wantedRemotes();
  });
}

/** Downloads everything that rendering needs. What it downloads may name more, so it goes on until nothing is new. */
export function fetch(options: FetchOptions): FetchResult[] {
  const results = new Map<string, FetchResult>();
  while (true) {
    const fresh = [...groupBy(wantedRemotes(options), keyOfRemote)].filter(([key]) => !results.has(key));
    const total = results.size + fresh.length;
    for (const [key, [remote]] of fresh) {
      options.onStart(remoteText(remote), results.size + 1, total);
      const result = fetchRemote(remote);
      results.set(key, result);
      options.onResult(result);
    }
    if (!fresh.some(([key]) => results.get(key)?.status === 'fetched')) return [...results.values()];
  }
}
