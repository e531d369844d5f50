import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cached } from '../../src/base/data';
import { type Files, isWithin, joinPath, pathFrom } from '../../src/base/tree';
import type { BundleSurroundings } from '../../src/engines/fleet/release';
import { realPath } from '../../src/repository/disk';
import type { EntryFilter } from '../../src/repository/source-folder';
import { ownedFiles } from '../../src/synth/owned-files';
import { destinationOfApp, folderReaderOf } from '../internal/environment';
import type { Pass } from '../internal/pass';
import { FOLDER, type Folder, SOURCE } from '../internal/roles';
import { isPartOfBundle } from './bundle-files';

const outputFolder = (pass: Pass): string => destinationOfApp(pass).output;
const filesOfLastSynth = cached((pass: Pass) => ownedFiles(outputFolder(pass)));

function readFolder(pass: Pass, path: string, filter?: EntryFilter): Files {
  const files = folderReaderOf(pass)(realPath(path), filter);
  return new Map(Array.from(files, ([file, { bytes }]) => [file, bytes]));
}

/** The files of a folder, or a single file under the name `''`. */
function readFromDisk(pass: Pass, path: string): Files {
  if (!existsSync(path)) return new Map();
  return statSync(path).isDirectory() ? readFolder(pass, path) : new Map([['', readFileSync(path)]]);
}

/** The files that this synth copies or writes at or below `path`, relative to `path`. */
function generatedAt(pass: Pass, path: string): Files {
  const files = new Map<string, string | Uint8Array>();
  for (const folder of pass.all(FOLDER)) {
    if (!isWithin(path, folder.path)) continue;
    for (const [name, content] of folder.extraFiles?.(pass) ?? []) {
      const file = `${folder.path}/${name}`;
      if (isWithin(file, path)) files.set(pathFrom(path, file), content);
    }
  }
  return files;
}

/** What will be at `path` after this synth. The path is relative to the output folder. */
function contentAt(pass: Pass, path: string): Files {
  const generated = generatedAt(pass, path);
  if (generated.size > 0) return generated;
  const inSources = path.startsWith('..') ? [] : pass.all(SOURCE).map(({ directory }) => resolve(directory, path));
  return readFromDisk(pass, inSources.find(existsSync) ?? join(outputFolder(pass), path));
}

/** The files in a bundle's output folder that synth did not write. */
function filesAddedByUser(pass: Pass, folder: Folder): Files {
  const path = join(outputFolder(pass), folder.path);
  if (!existsSync(path)) return new Map();
  const present = readFolder(pass, path, isPartOfBundle);
  return new Map([...present].filter(([file]) => !filesOfLastSynth(pass).has(`${folder.path}/${file}`)));
}

/** Reads the files that Fleet takes into a bundle, other than those that synth writes for it. */
export function surroundingFiles(pass: Pass, folder: Folder): BundleSurroundings {
  return {
    read: (path) => contentAt(pass, joinPath(folder.path, path)),
    foreign: () => filesAddedByUser(pass, folder),
  };
}
