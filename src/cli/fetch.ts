import { formatCount } from '../base/text';
import { fetch } from '../commands/fetch';
import { fetchJson, jsonText } from '../output/json-v1';
import { printable } from '../output/terminal';
import type { FetchResult } from '../render/fetch';
import { invocationOf, type SharedFlags } from './options';

function totalsText(results: readonly FetchResult[]): string {
  if (results.length === 0) return 'Nothing here needs a remote chart, base or repository.';
  const count = (wanted: FetchResult['status']): number => results.filter(({ status }) => status === wanted).length;
  const parts = [
    `Fetched ${formatCount(count('fetched'), 'source')}`,
    count('cached') > 0 && `${count('cached')} already in the cache`,
    count('failed') > 0 && `${count('failed')} failed`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

export function run(flags: SharedFlags & { readonly base?: string }): number {
  const results = fetch({
    ...invocationOf(flags),
    base: flags.base,
    onStart: (source, position, total) => console.error(printable(`[${position}/${total}] ${source}`)),
    onResult: ({ error }) => error && console.error(printable(`  failed: ${error}`)),
  });
  process.stdout.write(flags.format === 'json' ? jsonText(fetchJson(results)) : `${totalsText(results)}\n`);
  return results.some(({ error }) => error) ? 1 : 0;
}
