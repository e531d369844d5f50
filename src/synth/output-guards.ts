import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { toList } from '../base/data';
import { InputError } from '../base/errors';
import type { Files } from '../base/tree';
import { isOutside, relativePath } from '../repository/disk';
import { parseState, STATE_FILE, type State } from '../repository/state';
import { isProject, projectAbove } from './output-folder';
import { mainStateIn } from './owned-files';

const display = (path: string): string => relativePath(process.cwd(), path) || '.';

/** Throws for a folder that synth must never replace. */
export function checkOutputFolder(output: string): void {
  const advice = 'Choose a subfolder, such as dist.';
  if (output.split(sep).includes('.git'))
    throw new InputError(`the output folder ${display(output)} belongs to Git itself. ${advice}`);
  const containsWorkingFolder = !isOutside(relativePath(output, process.cwd()));
  if (containsWorkingFolder || existsSync(join(output, '.git')))
    throw new InputError(
      `the output folder ${display(output)} is the project itself or a Git checkout, and synth replaces the whole output folder. ${advice}`,
    );
}

/** The folder of the app that wrote a state. Version 1 of the format does not record it. */
function projectOf(output: string, { version, project }: State): string | undefined {
  if (version === 1) return undefined;
  return project === undefined ? projectAbove(output) : resolve(output, project);
}

/** Whether two states come from the same source. If the old source or project is gone, it is taken to have moved. */
function isSameSource(output: string, old: State, next: State): boolean {
  if (old.source !== undefined) {
    const isStillUsed = next.source === old.source || toList(next.included).includes(old.source);
    return isStillUsed || !existsSync(resolve(output, old.source));
  }
  if (next.source !== undefined) return toList(old.included).includes(next.source);
  const before = projectOf(output, old);
  const now = projectOf(output, next);
  if (before === undefined || now === undefined) return true;
  return before === now || !isProject(before);
}

/** Throws if the folder contains the output of another source, all of which would be deleted. */
export function checkSameSource(output: string, files: Files): void {
  if (!existsSync(join(output, STATE_FILE))) return;
  const old = mainStateIn(output);
  const next = parseState(STATE_FILE, String(files.get(STATE_FILE)));
  if (isSameSource(output, old, next)) return;
  const describe = (state: State): string => {
    if (state.source !== undefined) return `the YAML in ${display(resolve(output, state.source))}`;
    const project = projectOf(output, state);
    return project === undefined ? 'a cdk8s app' : `the app in ${display(join(project, 'cdk8s.yaml'))}`;
  };
  const name = display(output);
  throw new InputError(
    `${name} contains the output of ${describe(old)}, which the output of ${describe(next)} would delete. Choose another folder with --output, or delete ${name} first if you mean to replace it. Nothing was changed.`,
  );
}
