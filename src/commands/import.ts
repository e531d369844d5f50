import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defined, groupBy, unique } from '../base/data';
import { InputError } from '../base/errors';
import type { Glob } from '../base/glob';
import { formatCount, formatList } from '../base/text';
import { parentPath } from '../base/tree';
import { importPlainObject } from '../engines/import-objects';
import type { Document } from '../kube/manifest';
import { toReleaseName } from '../kube/release-name';
import type { Importer } from '../model/importer';
import { identity } from '../model/intent';
import { APP, type Code, Program } from '../model/program';
import type { Repository } from '../model/repository';
import { workingFolder } from '../repository/invocation';
import { kindsOf } from '../repository/manifests';
import type { IndexedRepository } from '../repository/repository';
import type { ReadOptions } from './read';
import { nameFilterOf, readRepository } from './read';

export interface ImportOptions extends ReadOptions {
  /** A new file for the code. */
  readonly output?: string;
}

export interface Imported {
  /** A cdk8s app, to be run from the current folder. */
  readonly code: string;
  /** The ways in which its output would differ from the imported files. */
  readonly differences: readonly string[];
}

/** Keeps the first object of each kind, namespace and name. */
function withoutRepeatedNames(documents: readonly Document[], program: Program): Document[] {
  const seen = new Set<string>();
  return documents.filter(({ kind, namespace, name, subject, file }) => {
    const key = identity(kind, namespace, name);
    const isRepeated = seen.has(key);
    seen.add(key);
    if (isRepeated)
      program.differences.push(
        `${subject} in ${file} is left out, because an earlier object has the same name. Import each site or overlay separately`,
      );
    return !isRepeated;
  });
}

/** Declares the chart for the objects of one folder. It is named after the last two parts of the path. */
function declareChart(folder: string, program: Program): Code {
  const lastParts = folder.split('/').slice(-2).join('-');
  const name = toReleaseName(lastParts.toLowerCase().replace(/[^a-z\d]+/g, '-'));
  const id = program.free('app', name || 'manifests');
  return program.constant(id, 'Chart', program.construct('Chart', APP, id));
}

function importObjects(
  repository: Repository,
  documents: readonly Document[],
  importers: readonly Importer[],
  program: Program,
): void {
  for (const [folder, members] of groupBy(documents, ({ file }) => parentPath(file))) {
    const chart = declareChart(folder, program);
    for (const document of members) {
      if (repository.isUnfinished(document))
        program.differences.push(
          `${document.subject} is imported as it is written, without the patches of its kustomizations. To include them, pass --render`,
        );
      const hasConstruct = importers.some((importer) => importer.importObject?.(document, chart, program));
      if (!hasConstruct) importPlainObject(document, chart, program);
    }
  }
}

function importRepository(repository: IndexedRepository, only: Glob): Imported {
  const program = new Program();
  const importers = repository.engines().flatMap(({ importer }) => importer ?? []);
  const folders = importers.flatMap((importer) => importer.importFolders?.(repository, only, program) ?? []);
  const covered = new Set(folders.flatMap((imported) => imported.covered));

  const selected = repository
    .deployed()
    .filter((document) => document.kind && repository.selects(document) && only(document.name))
    .filter(({ renderedBy }) => !renderedBy || repository.options.render);
  const isOfAnEngine = (document: Document): boolean => kindsOf(repository).some((kind) => kind.has(document));
  const uncovered = selected.filter((document) => isOfAnEngine(document) && !covered.has(document));
  const objects = withoutRepeatedNames(uncovered, program);
  importObjects(repository, objects, importers, program);
  if (objects.length === 0 && folders.every(({ count }) => count === 0))
    throw new InputError('found no Application, ApplicationSet, Rollout or Fleet bundle to import');

  for (const importer of importers) importer.finish?.(repository, objects, program);
  const others = selected.filter((document) => !isOfAnEngine(document));
  if (others.length > 0) {
    const kinds = formatList(unique(others.map(({ kind }) => kind)), 3);
    program.differences.push(
      `objects of other kinds, such as ${kinds}, are not imported (${formatCount(others.length, 'object')})`,
    );
  }
  const repoURL = folders.find((imported) => imported.repoURL !== undefined)?.repoURL;
  const closingNotes = folders.flatMap((imported) => imported.closingNotes ?? []);
  return { code: program.text(defined({ repoURL })), differences: unique([...program.differences, ...closingNotes]) };
}

/** Turns existing manifests into constructs. */
export function importManifests(options: ImportOptions): Imported {
  const path = options.output === undefined ? undefined : resolve(workingFolder(options), options.output);
  if (path && existsSync(path)) throw new InputError(`${options.output} already exists; choose another name`);
  // What a chart or kustomization makes is imported only on request, because the user may want to keep those.
  const imported = importRepository(
    readRepository({ ...options, render: options.render ?? false }),
    nameFilterOf(options),
  );
  if (path) writeFileSync(path, imported.code, { flag: 'wx' });
  return imported;
}
