import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors';
import { childPath, type Files, UnreadablePath, walk } from '../base/tree';
import { diskTree, reasonOf, relativePath } from '../repository/disk';
import { parseState, readState, STATE_FILE, STATE_FOLDER, type State, stateFilesIn } from '../repository/state';
import { hasHeader } from './output-folder';

const displayIn = (output: string, file: string): string => relativePath(process.cwd(), join(output, file));

/** The size limit does not apply, so that synth can replace any state that it wrote. */
function readStateFile(output: string, file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(join(output, file)));
  } catch (error) {
    throw new UnreadablePath(file, reasonOf(error));
  }
}

/** The state.json that an earlier synth left, without its parts. */
export function mainStateIn(output: string): State {
  return parseState(displayIn(output, STATE_FILE), readStateFile(output, STATE_FILE));
}

/** A file that cannot be read does not count as generated. */
function startsWithHeader(path: string): boolean {
  try {
    return hasHeader(readFileSync(path));
  } catch {
    return false;
  }
}

/**
 * The files that an earlier synth wrote to `output`: the state, those that it lists, and those that start with the
 * header. The header counts even if the state does not list the file, as may happen after a merge.
 * Files in `skipped` are not opened.
 */
export function ownedFiles(output: string, skipped: Files = new Map()): Set<string> {
  const tree = diskTree(output);
  const isOtherOutput = (folder: string): boolean => existsSync(join(output, childPath(folder, STATE_FOLDER)));
  try {
    const entries = walk(tree, '', ({ directory, link }, path) => !link && !(directory && isOtherOutput(path)));
    const withHeader = entries
      .filter(({ directory, path }) => !directory && !skipped.has(path) && !path.startsWith(`${STATE_FOLDER}/`))
      .map(({ path }) => path)
      .filter((path) => startsWithHeader(join(output, path)));
    const read = (file: string): string => readStateFile(output, file);
    const { files = [] } = readState({ list: tree.list, read }, '', (file) => displayIn(output, file));
    return new Set([...stateFilesIn(tree, ''), ...files, ...withHeader]);
  } catch (error) {
    if (!(error instanceof UnreadablePath)) throw error;
    throw new InputError(`cannot read ${displayIn(output, error.path)}: ${error.reason}`);
  }
}
