import { dirname, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { once } from '../../src/base/data';
import { InputError } from '../../src/base/errors';
import type { Position, Source } from '../../src/base/position';
import { relativePath } from '../../src/repository/disk';
import { rootOf, workingFolder } from '../../src/repository/invocation';

const ownFolders = once(() => {
  const home = dirname(require.resolve('cdk8s-waves/package.json'));
  return ['build', 'lib', 'src'].map((name) => resolve(home, name) + sep);
});

/** The innermost line of a stack that is the user's. */
export function userFrame(stack: string): Position {
  const frames = [...stack.matchAll(/^\s+at (?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm)].map(([, file, line, column]) => ({
    file: file.startsWith('file:') ? fileURLToPath(file) : file,
    line: Number(line),
    column: Number(column),
  }));
  const outside = frames.filter(
    ({ file }) => !file.startsWith('node:') && !ownFolders().some((folder) => file.startsWith(folder)),
  );
  const frame = outside.find(({ file }) => !file.includes(`${sep}node_modules${sep}`)) ?? outside[0];
  return frame
    ? { ...frame, file: relativePath(rootOf(workingFolder({})), frame.file) }
    : { file: 'cdk8s.yaml', line: 1, column: 1 };
}

/** The user's call that is running now. Its stack is only formatted if a finding needs it. */
export class Declaration implements Source {
  private readonly trace: { stack?: string } = {};
  private position?: Position;

  constructor(
    readonly subject: string,
    /** The construct's `suppress`. */
    readonly suppress?: Readonly<Record<string, string>>,
    readonly ownOptions?: readonly string[],
  ) {
    Error.captureStackTrace(this.trace, Declaration);
  }

  get file(): string {
    return this.locate().file;
  }

  locate(): Position {
    this.position ??= userFrame(this.trace.stack ?? '');
    return this.position;
  }
}

/** For a construct that cannot even be created. */
export function refuse(declaration: Declaration, message: string): never {
  throw new InputError(`${declaration.subject} ${message}`, declaration.locate());
}
