import { isUtf8 } from 'node:buffer';
import { resolve } from 'node:path';
import { append, put, sorted, unlessEmpty } from '../base/data';
import { InputError } from '../base/errors';
import { at } from '../base/position';
import { EMPTY_TREE, overlay } from '../base/tree';
import { ENGINES } from '../engines';
import { isKustomization } from '../kube/kustomize';
import { Document } from '../kube/manifest';
import type { ParsedFile } from '../kube/parse-file';
import { parseFile } from '../kube/parse-file';
import { hasOwnName, isWantedBy } from '../model/engine';
import type { Problem } from '../model/finding';
import type { Intent } from '../model/intent';
import type { Repository } from '../model/repository';
import type { Edit, SourceCompiler, SourceEditor } from '../model/source-editor';
import { isOutside, relativePath, textOf } from '../repository/disk';
import type { Invocation } from '../repository/invocation';
import { intentKey, type State } from '../repository/state';
import { requireFollowable } from '../repository/untrusted';
import { folderLister, leftOutProblems, namedByKustomization } from './left-out';
import { type Destination, GENERATED } from './output-folder';
import type { ReleaseStore } from './release-store';
import type { ChunkEdit } from './source-edits';
import { editedDocument, editedText } from './source-edits';
import type { YamlSourceFile, YamlSourceFiles } from './source-files';
import { readSourceFiles } from './source-files';
import { type Compiled, stagedRepository } from './staging';

/** The compilers of the engines that the source has files for. */
function compilersFor(sources: YamlSourceFiles): SourceCompiler[] {
  const wanted = ENGINES.filter((entry) => [...sources].some(([file, { text = '' }]) => isWantedBy(entry, file, text)));
  return wanted.flatMap((entry) => entry.load().yamlSource ?? []);
}

/** The files that a kustomization or an engine's own file names, and that are not copied. */
function leftOutOfSource(folder: string, sources: YamlSourceFiles, compilers: readonly SourceCompiler[]): Problem[] {
  const copy = overlay(EMPTY_TREE, new Map([...sources].map(([file, { bytes }]) => [file, bytes])));
  return [...sources].flatMap(([file, { name, bytes }]) => {
    if (!isKustomization(file) && !ENGINES.some((entry) => hasOwnName(entry, file))) return [];
    const [document] = parseFile(name, textOf(bytes, name)).documents;
    if (!document) return [];
    const named = isKustomization(file)
      ? namedByKustomization(file, document.raw)
      : compilers.flatMap((compiler) => compiler.namedPaths?.(file, document, folderLister(folder)) ?? []);
    return leftOutProblems(folder, copy, named, at(document));
  });
}

/** A file of the source that mentions an engine, and that parses. */
interface EngineFile {
  /** Its documents as they will be in the output, with the positions of the source. */
  readonly documents: readonly Document[];
  readonly origins: ParsedFile['origins'];
}

/** The result of running the engines' compilers on the source. */
interface Lowered {
  /** By their path in the source. */
  readonly engineFiles: ReadonlyMap<string, EngineFile>;
  readonly edits: ReadonlyMap<Document, readonly Edit[]>;
  readonly intents: ReadonlyMap<Document, Intent>;
  readonly problems: readonly Problem[];
}

/** Runs each compiler on a view of the repository in which the output folder contains the unedited source. */
function lower(
  sources: YamlSourceFiles,
  compilers: readonly SourceCompiler[],
  openReleases: SourceEditor['openReleases'],
  repositoryWith: (draft: Pick<Compiled, 'files' | 'documentsOf'>) => Repository,
): Lowered {
  const addedFields = compilers.flatMap((compiler) => compiler.addedFields ?? []);
  const engineFiles = new Map<string, EngineFile>();
  const repository = repositoryWith({
    files: new Map([...sources].map(([file, { text, bytes }]) => [file, text ?? bytes])),
    documentsOf(file, outputPath) {
      const { text, name = file } = sources.get(file) ?? {};
      if (text === undefined || !ENGINES.some(({ apiGroup }) => apiGroup.test(text))) return undefined;
      const parsed = parseFile(name, text);
      if (parsed.broken.length > 0) return undefined;
      const documents = parsed.documents.map(
        ({ raw, locate }) => new Document(outputPath, raw, locate, { ownOptions: addedFields }),
      );
      engineFiles.set(file, { documents, origins: parsed.origins });
      return documents;
    },
  });

  const edits = new Map<Document, Edit[]>();
  const intents = new Map<Document, Intent>();
  const problems: Problem[] = [];
  const editor: SourceEditor = {
    edit: (document, edit) => append(edits, document, edit),
    declare: (document, intent) => void intents.set(document, { ...intents.get(document), ...intent }),
    complain: (problem) => void problems.push(problem),
    openReleases,
  };
  const documents = [...engineFiles.values()]
    .flatMap((file) => file.documents)
    .filter(({ file }) => !repository.roles().isTemplate(file));
  for (const compiler of compilers) compiler.lower?.(repository, documents, editor);
  return { engineFiles, edits, intents, problems };
}

/** The edits to one file. A document in a `List` is edited at its place in that list. */
function editsIn(file: string, { engineFiles, edits }: Lowered): ChunkEdit[] {
  const { documents = [], origins = [] } = engineFiles.get(file) ?? {};
  return documents.flatMap((document, index) => {
    const { chunk, base } = origins[index];
    return (edits.get(document) ?? []).map((edit) => ({ chunk, edit: { ...edit, path: [...base, ...edit.path] } }));
  });
}

/** The text of a file in the output, or undefined if the edits leave nothing that must be kept. */
function compiledText(
  file: string,
  text: string,
  edits: readonly ChunkEdit[],
  mayBeListed: boolean,
): string | undefined {
  const isJson = file.endsWith('.json');
  const result = editedText(text, edits, isJson);
  const isEmpty = !/^\s*[^\s#-]/m.test(result);
  // A kustomization fails if a file that it lists is gone, so in that case an empty YAML file is kept.
  if (isEmpty && (isJson || !mayBeListed)) return undefined;
  const isHelmTemplate = /(^|\/)templates\//.test(file);
  return isJson || isHelmTemplate ? result : GENERATED + result;
}

/** The files of the output, and the files of the source that had to be edited. */
function outputFilesOf(
  sources: YamlSourceFiles,
  lowered: Lowered,
): { files: Map<string, string | Uint8Array>; edited: YamlSourceFile[] } {
  const hasKustomization = [...sources.keys()].some(isKustomization);
  const files = new Map<string, string | Uint8Array>();
  const edited: YamlSourceFile[] = [];
  for (const [file, source] of sources) {
    const { text, bytes, name } = source;
    const edits = editsIn(file, lowered);
    if (text === undefined || edits.length === 0) {
      files.set(file, bytes);
      continue;
    }
    if (text.includes('\ufffd') && !isUtf8(bytes))
      throw new InputError(
        `${name} is not valid UTF-8, so synth cannot edit it without losing characters. Save it as UTF-8.`,
      );
    edited.push(source);
    const compiled = compiledText(file, text, edits, hasKustomization);
    if (compiled !== undefined) files.set(file, compiled);
  }
  return { files, edited };
}

/** Compiles a folder of YAML into files at the same relative paths. `location` says where in Git the output will be. */
export function compileSource(
  folder: string,
  destination: Destination,
  invocation: Invocation,
  releases: ReleaseStore,
  location: Pick<State, 'repoURL' | 'path'> = {},
): Compiled {
  const sources = readSourceFiles(folder, destination, invocation);
  const source = relativePath(destination.output, folder);
  const compilers = compilersFor(sources);
  const openReleases: SourceEditor['openReleases'] = (file, key, site) => {
    const path = resolve(destination.root, file);
    requireFollowable(destination.root, path, `the releases file ${file}`);
    return releases.open(path, key, site, [folder]);
  };
  const lowered = lower(sources, compilers, openReleases, (draft) =>
    stagedRepository({ ...draft, state: { ...location, source }, problems: [] }, destination, invocation),
  );

  const { files, edited } = outputFilesOf(sources, lowered);
  const supportFiles = compilers.flatMap((compiler) => compiler.supportFiles?.([...lowered.intents.values()]) ?? []);
  for (const [file, text] of supportFiles) files.set(file, GENERATED + text);

  const objects: Record<string, Intent> = {};
  for (const [document, intent] of lowered.intents) put(objects, intentKey(document, ''), intent);
  const linkedFromOutside = edited.filter(({ real }) => isOutside(relativePath(folder, real)));
  const linked = sorted(linkedFromOutside.map(({ real }) => relativePath(destination.output, real)));
  return {
    files,
    modes: new Map([...sources].map(([file, { mode }]) => [file, mode])),
    state: { source, linked: unlessEmpty(linked), objects: unlessEmpty(objects) },
    problems: [...lowered.problems, ...leftOutOfSource(folder, sources, compilers)],
    documentsOf: (file) =>
      lowered.engineFiles
        .get(file)
        ?.documents.flatMap((document) => editedDocument(document, lowered.edits.get(document) ?? []) ?? []),
    sourceOf: (file) => sources.get(file)?.name,
  };
}
