import { type PromoteOptions, promote } from '../commands/promote';
import { type ChangeFlags, changeOptionsOf, printChange } from './releases';

interface Flags extends ChangeFlags, Pick<PromoteOptions, 'approve' | 'init' | 'unchecked' | 'allAtOnce' | 'retry'> {}

export function run(names: string[], flags: Flags): number {
  const { approve, init, unchecked, allAtOnce, retry } = flags;
  return printChange(promote({ ...changeOptionsOf(flags), names, approve, init, unchecked, allAtOnce, retry }), flags);
}
