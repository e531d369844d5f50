import { resume } from '../commands/hold';
import { type ChangeFlags, changeOptionsOf, printChange } from './releases';

export function run(names: string[], flags: ChangeFlags & { readonly clusters?: string }): number {
  return printChange(resume({ ...changeOptionsOf(flags), names, clusters: flags.clusters }), flags);
}
