import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { append, groupBy, type Path, put, sorted, startsWith, unlessEmpty } from '../base/data';
import { InputError } from '../base/errors';
import { at, below, positionOf } from '../base/position';
import { EMPTY_TREE, overlay } from '../base/tree';
import { ENGINES } from '../engines';
import { isKustomization } from '../kube/kustomize';
import { Document } from '../kube/manifest';
import { parseFile } from '../kube/parse-file';
import { hasOwnName, isWantedBy } from '../model/engine';
import type { Problem } from '../model/finding';
import type { Intent } from '../model/intent';
import type { SourceCompiler } from '../model/source-editor';
import { type Edit, edited, type SourceEditor } from '../model/source-editor';
import { isOutside, relativePath, textOf } from '../repository/disk';
import type { Invocation } from '../repository/invocation';
import { workingFolder } from '../repository/invocation';
import { folderReader, type SourceFile } from '../repository/source-folder';
import { intentKey, type State } from '../repository/state';
import type { Chunk } from '../yaml/read';
import { folderLister, leftOutProblems, namedByKustomization } from './left-out';
import { type Destination, GENERATED } from './output-folder';
import { rewrite } from './rewrite';
import { type Compiled, stagedRepository } from './staging';

interface YamlSourceFile extends SourceFile {
  /** For YAML and JSON. */
  readonly text?: string;
  /** As the user knows it. */
  readonly name: string;
}

function readSource(
  folder: string,
  { root, output }: Destination,
  invocation: Invocation,
): Map<string, YamlSourceFile> {
  const name = relativePath(process.cwd(), folder) || '.';
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`the source ${name} is not a folder`);
  if (![relativePath(folder, output), relativePath(output, folder)].every(isOutside))
    throw new InputError(`the source ${name} and the output folder must lie side by side, and not one in the other`);
  return new Map(
    [...folderReader(workingFolder(invocation))(folder)].map(([path, file]) => {
      const known = relativePath(root, join(folder, path));
      if (!isOutside(relativePath(output, file.real)))
        throw new InputError(`${known} leads through a link into the output folder, which cannot be its own source`);
      const text = /\.(ya?ml|json)$/.test(path) ? textOf(file.bytes, known).replace(/\r\n?/g, '\n') : undefined;
      return [path, { ...file, name: known, text }];
    }),
  );
}

/** The compilers of the engines that the source has files for. */
function compilersFor(sources: ReadonlyMap<string, YamlSourceFile>): SourceCompiler[] {
  const wanted = ENGINES.filter((entry) => [...sources].some(([file, { text = '' }]) => isWantedBy(entry, file, text)));
  return wanted.flatMap((entry) => entry.load().yamlSource ?? []);
}

/** The files that a kustomization or an engine's own file names, and that are not copied. */
function leftOutOfSource(
  folder: string,
  sources: ReadonlyMap<string, YamlSourceFile>,
  compilers: readonly SourceCompiler[],
): Problem[] {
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

/** The text of a file with its edits made. Later documents come first, so that earlier ones keep their places. */
function editedText(text: string, changes: readonly { chunk: Chunk; edit: Edit }[], isJson: boolean): string {
  let result = text;
  for (const [chunk, own] of [...groupBy(changes, (change) => change.chunk)].reverse()) {
    const start = result.split('\n', chunk.linesAbove).join('\n').length + Math.sign(chunk.linesAbove);
    const edits = own.map(({ edit }) => edit);
    result = result.slice(0, start) + rewrite(chunk, edits, isJson) + result.slice(start + chunk.text.length);
  }
  return result;
}

/** A document after its edits, still found where its fields were written. */
function compiledDocument(document: Document, edits: readonly Edit[]): Document[] {
  const raw = edits.reduce(edited, document.raw);
  const locate = (path: Path, part?: 'key') => {
    const moved = edits.find((edit) => edit.origin && startsWith(path, edit.path));
    return moved?.origin
      ? positionOf({ ...below(moved.origin, ...path.slice(moved.path.length)), part })
      : document.locate(path, part);
  };
  return raw === undefined
    ? []
    : [edits.length === 0 ? document : new Document(document.file, raw, locate, document.ownOptions)];
}

/** Compiles a folder of YAML into files at the same relative paths. */
export function compileSource(
  folder: string,
  destination: Destination,
  invocation: Invocation,
  home: Pick<State, 'repoURL' | 'path'> = {},
): Compiled {
  const sources = readSource(folder, destination, invocation);
  const source = relativePath(destination.output, folder);
  const compilers = compilersFor(sources);
  const addedFields = compilers.flatMap((compiler) => compiler.addedFields ?? []);
  const parsed = new Map(
    [...sources].flatMap(([file, { text, name }]) =>
      text !== undefined && ENGINES.some(({ apiGroup }) => apiGroup.test(text))
        ? [[file, parseFile(name, text)] as const]
        : [],
    ),
  );
  const placed = new Map<string, Document[]>();
  const place = (file: string, path: string): Document[] | undefined => {
    const documents =
      parsed.get(file)?.broken.length === 0
        ? parsed.get(file)?.documents.map(({ raw, locate }) => new Document(path, raw, locate, addedFields))
        : undefined;
    if (documents) placed.set(file, documents);
    return documents;
  };
  const draft = stagedRepository(
    {
      files: new Map([...sources].map(([file, { text, bytes }]) => [file, text ?? bytes])),
      state: { ...home, source },
      problems: [],
      documentsOf: place,
    },
    destination,
    invocation,
  );
  const edits = new Map<Document, Edit[]>();
  const intents = new Map<Document, Intent>();
  const problems: Problem[] = [];
  const editor: SourceEditor = {
    edit: (document, edit) => append(edits, document, edit),
    declare: (document, intent) => void intents.set(document, { ...intents.get(document), ...intent }),
    complain: (problem) => void problems.push(problem),
  };
  const documents = [...placed.values()].flat().filter(({ file }) => !draft.roles().isTemplate(file));
  for (const compiler of compilers) compiler.lower?.(draft, documents, editor);

  const files = new Map<string, string | Uint8Array>();
  const isListed = [...sources.keys()].some(isKustomization);
  const linked: string[] = [];
  for (const [file, { text, bytes, name, real }] of sources) {
    const origins = parsed.get(file)?.origins ?? [];
    const changes = (placed.get(file) ?? []).flatMap((document, index) =>
      (edits.get(document) ?? []).map((edit) => ({
        chunk: origins[index].chunk,
        edit: { ...edit, path: [...origins[index].base, ...edit.path] },
      })),
    );
    if (text === undefined || changes.length === 0) {
      files.set(file, bytes);
      continue;
    }
    if (text.includes('\ufffd') && !isUtf8(bytes))
      throw new InputError(`${name} is not valid UTF-8, so synth cannot edit it without loss. Save it as UTF-8.`);
    if (isOutside(relativePath(folder, real))) linked.push(relativePath(destination.output, real));
    const isJson = file.endsWith('.json');
    const result = editedText(text, changes, isJson);
    const isEmptied = !/^\s*[^\s#-]/m.test(result);
    if (isEmptied && (isJson || !isListed)) continue;
    files.set(file, isJson || /(^|\/)templates\//.test(file) ? result : GENERATED + result);
  }
  const supportFiles = compilers.flatMap((compiler) => compiler.supportFiles?.([...intents.values()]) ?? []);
  for (const [file, text] of supportFiles) files.set(file, GENERATED + text);
  const objects: Record<string, Intent> = {};
  for (const [document, intent] of intents) put(objects, intentKey(document, ''), intent);
  return {
    files,
    modes: new Map([...sources].map(([file, { mode }]) => [file, mode])),
    state: { source, linked: unlessEmpty(sorted(linked)), objects: unlessEmpty(objects) },
    problems: [...problems, ...leftOutOfSource(folder, sources, compilers)],
    documentsOf: (file) =>
      placed.get(file)?.flatMap((document) => compiledDocument(document, edits.get(document) ?? [])),
    sourceOf: (file) => sources.get(file)?.name,
  };
}
