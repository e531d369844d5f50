import { rollback } from '../commands/rollback';
import { type ChangeFlags, changeOptionsOf, printChange } from './releases';

export function run(name: string, flags: ChangeFlags & { readonly step?: string }): number {
  return printChange(rollback({ ...changeOptionsOf(flags), name, step: flags.step }), flags);
}
