import type { ReadOptions } from '../commands/read';
import { printable } from '../output/terminal';
import { readText } from '../repository/disk';
import type { SharedFlags } from './options';
import { invocationOf } from './options';

/** The flags of the commands that read a repository. */
export interface ReadFlags extends SharedFlags {
  readonly only?: string[];
  readonly stdinFilename?: string;
}

export function warn(message: string): void {
  console.error(`waves: ${printable(message)}`);
}

/** Reads stdin if one of the paths is `-`. */
export function readOptionsOf(paths: readonly string[], flags: ReadFlags): ReadOptions {
  return {
    ...invocationOf(flags),
    paths: paths.filter((path) => path !== '-'),
    only: flags.only,
    stdin: paths.includes('-') ? { name: flags.stdinFilename ?? 'stdin', text: readText(0, 'stdin') } : undefined,
    onWarning: warn,
  };
}
