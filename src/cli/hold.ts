import { hold } from '../commands/hold';
import { type ChangeFlags, changeOptionsOf, printChange } from './releases';

export function run(
  names: string[],
  flags: ChangeFlags & { readonly clusters: string; readonly reason: string },
): number {
  return printChange(hold({ ...changeOptionsOf(flags), names, clusters: flags.clusters, reason: flags.reason }), flags);
}
