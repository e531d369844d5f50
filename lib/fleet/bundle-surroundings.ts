import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cached } from '../../src/base/data';
import { type Files, isWithin, joinPath, pathFrom } from '../../src/base/tree';
import type { BundleSurroundings } from '../../src/engines/fleet/release';
import { realPath } from '../../src/repository/disk';
import { ownedFiles } from '../../src/synth/owned-files';
import type { Pass } from '../internal/pass';
import { FOLDER, type Folder, SOURCE } from '../internal/roles';
import { destinationOfApp, readerOf } from '../internal/surroundings';
import { isPartOfBundle } from './bundle-files';

const outputOf = (pass: Pass): string => destinationOfApp(pass).output;
const ownedBefore = cached((pass: Pass) => ownedFiles(outputOf(pass)));

/** A file, under the name `''`, or the files of a folder. */
function onDisk(pass: Pass, path: string): Files {
  if (!existsSync(path)) return new Map();
  if (!statSync(path).isDirectory()) return new Map([['', readFileSync(path)]]);
  return new Map([...readerOf(pass)(realPath(path))].map(([file, { bytes }]) => [file, bytes]));
}

/** What will stand at a path from the output folder once this synth has written it. */
function contentAt(pass: Pass, path: string): Files {
  const generated = pass
    .all(FOLDER)
    .filter((folder) => isWithin(path, folder.path))
    .flatMap((folder) =>
      [...(folder.extra?.(pass) ?? [])].map(([file, text]) => [`${folder.path}/${file}`, text] as const),
    )
    .filter(([file]) => isWithin(file, path));
  if (generated.length > 0) return new Map(generated.map(([file, text]) => [pathFrom(path, file), text]));
  const sources = path.startsWith('..') ? [] : pass.all(SOURCE).map(({ directory }) => resolve(directory, path));
  return onDisk(pass, sources.find(existsSync) ?? join(outputOf(pass), path));
}

/** How to read what Fleet takes into a bundle, beside the files that synth writes for it. */
export function surroundingFiles(pass: Pass, folder: Folder): BundleSurroundings {
  return {
    read: (path) => contentAt(pass, joinPath(folder.path, path)),
    foreign: () => {
      const path = join(outputOf(pass), folder.path);
      const present = existsSync(path) ? [...readerOf(pass)(realPath(path), isPartOfBundle)] : [];
      const foreign = present.filter(([file]) => !ownedBefore(pass).has(`${folder.path}/${file}`));
      return new Map(foreign.map(([file, { bytes }]) => [file, bytes]));
    },
  };
}
