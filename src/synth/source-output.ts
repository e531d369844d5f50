// The files that the YAML source gives, once the compilers have made their edits.

import { isUtf8 } from 'node:buffer';
import { InputError } from '../base/errors';
import { isKustomization } from '../kube/kustomize';
import type { Document } from '../kube/manifest';
import type { ParsedFile } from '../kube/parse-file';
import type { Problem } from '../model/finding';
import type { Intent } from '../model/intent';
import type { Edit } from '../model/source-editor';
import { GENERATED } from './output-folder';
import type { ChunkEdit } from './source-edits';
import { editedText } from './source-edits';
import type { YamlSourceFile, YamlSourceFiles } from './source-files';

/** A file of the source that an engine reads, and that parses. */
export interface EngineFile {
  readonly text: string;
  /** Its documents as they will be in the output, with the positions of the source. */
  readonly documents: readonly Document[];
  readonly origins: ParsedFile['origins'];
}

/** The result of running the engines' compilers on the source. */
export interface Lowered {
  /** By their path in the source. */
  readonly engineFiles: ReadonlyMap<string, EngineFile>;
  /** The files that a compiler has asked for, by their path in the source. */
  readonly opened: ReadonlySet<string>;
  readonly edits: ReadonlyMap<Document, readonly Edit[]>;
  readonly intents: ReadonlyMap<Document, Intent>;
  readonly problems: readonly Problem[];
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
  const isEmpty = !/^[^\S\r\n]*[^\s#-]/m.test(result);
  // A kustomization fails if a file that it lists is gone, so in that case an empty YAML file is kept.
  if (isEmpty && (isJson || !mayBeListed)) return undefined;
  const isHelmTemplate = /(^|\/)templates\//.test(file);
  return isJson || isHelmTemplate ? result : GENERATED + result;
}

/** The files of the output, and the files of the source that had to be edited. */
export function outputFilesOf(
  sources: YamlSourceFiles,
  lowered: Lowered,
): { files: Map<string, string | Uint8Array>; edited: YamlSourceFile[] } {
  const hasKustomization = [...sources.keys()].some(isKustomization);
  const files = new Map<string, string | Uint8Array>();
  const edited: YamlSourceFile[] = [];
  for (const [file, source] of sources) {
    const { bytes, name } = source;
    const text = lowered.engineFiles.get(file)?.text;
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
