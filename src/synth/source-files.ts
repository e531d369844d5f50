// Reads the folder of the YAML source.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors';
import { isOutside, relativePath, textOf } from '../repository/disk';
import type { Invocation } from '../repository/invocation';
import { statusPath, workingFolder } from '../repository/invocation';
import type { SourceFile } from '../repository/source-folder';
import { folderReader } from '../repository/source-folder';
import type { Destination } from './output-folder';

export interface YamlSourceFile extends SourceFile {
  /** Set for YAML and JSON. Every line ends in `\n`. */
  readonly text?: string;
  /** Its path from the repository's root, for messages. */
  readonly name: string;
}

/** The files of the source, by their path in it. */
export type YamlSourceFiles = ReadonlyMap<string, YamlSourceFile>;

function isInside(folder: string, path: string): boolean {
  return !isOutside(relativePath(folder, path));
}

export function readSourceFiles(
  folder: string,
  { root, output }: Destination,
  invocation: Invocation,
): YamlSourceFiles {
  const folderName = relativePath(process.cwd(), folder) || '.';
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`the source ${folderName} is not a folder`);
  if (isInside(folder, output) || isInside(output, folder))
    throw new InputError(
      `the source ${folderName} and the output folder overlap; choose two folders so that neither contains the other`,
    );

  const files = new Map<string, YamlSourceFile>();
  const status = statusPath(invocation);
  for (const [path, file] of folderReader(workingFolder(invocation))(folder)) {
    if (file.real === status) continue;
    const name = relativePath(root, join(folder, path));
    if (isInside(output, file.real))
      throw new InputError(`${name} is a link into the output folder, so it cannot be part of the source`);
    const edited = invocation.editedFiles?.get(file.real);
    const bytes = edited ? Buffer.from(edited) : file.bytes;
    const text = /\.(ya?ml|json)$/.test(path) ? textOf(bytes, name).replace(/\r\n?/g, '\n') : undefined;
    files.set(path, { ...file, bytes, name, text });
  }
  return files;
}
