import { openRepository } from '../repository/open';
import type { Repository } from '../repository/repository';
import { invocationOf, type SharedFlags } from './options';

export type ReadFlags = SharedFlags;

export function open(paths: readonly string[], flags: ReadFlags): Repository {
  return openRepository(paths, invocationOf(flags));
}
