import { formatList } from '../base/text';
import { printable } from '../output/terminal';
import { readText } from '../repository/disk';
import type { IndexedRepository } from '../repository/repository';
import { leftOut } from '../repository/unusable-documents';
import { unseenOutput } from '../synth/ignored-output';
import { type Opened, openCompiled } from '../synth/open-compiled';
import { invocationOf, type SharedFlags } from './options';

export interface ReadFlags extends SharedFlags {
  readonly render?: boolean;
  readonly stdinFilename?: string;
}

export function openQuietly(paths: readonly string[], flags: ReadFlags): Opened {
  const stdin = paths.includes('-') ? { name: flags.stdinFilename ?? 'stdin', text: readText(0, 'stdin') } : undefined;
  return openCompiled(
    paths.filter((path) => path !== '-'),
    { ...invocationOf(flags), render: flags.render, stdin },
  );
}

export function unseenLines(repository: IndexedRepository): string[] {
  return unseenOutput(repository).map(
    ({ subjects, reason, remedy }) => `${formatList(subjects, 3)} is left out, as ${reason}; ${remedy}`,
  );
}

/** For commands that have no findings in which to say what they could not read. */
export function open(paths: readonly string[], flags: ReadFlags): IndexedRepository {
  const { repository } = openQuietly(paths, flags);
  for (const line of [...leftOut(repository), ...unseenLines(repository)]) console.error(`waves: ${printable(line)}`);
  return repository;
}
