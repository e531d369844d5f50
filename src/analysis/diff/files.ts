import { append, cached, canonical, remember, sorted, unique } from '../../base/data';
import { parentPath, walk } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import { enginesFor } from '../../model/engine';
import { TooLarge } from '../../repository/disk';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';

const DATA_FILE = /\.(ya?ml|json)$/i;
const DEPLOYABLE_EXTENSION = /\.(ya?ml|json|jsonnet|libsonnet|tpl|env|properties|cue|tgz)$/i;
/** Hidden files and folders, and the settings of waves, cdk8s, npm and TypeScript. */
const TOOL_FILE = /(^|\/)(\.|(package(-lock)?|tsconfig|waves-baseline)\.json$|(waves|cdk8s)\.ya?ml$)/;
const IN_STATE_FOLDER = /(^|\/)\.waves\//;

/** A file's content without its layout and comments, and without the objects that are compared through their units. */
function comparableContent(repository: IndexedRepository, file: string, text: string | undefined): string {
  if (text === undefined) return '';
  const isChartTemplate = text.includes('{{') && /(^|\/)templates\//.test(file);
  if (!DATA_FILE.test(file) || isChartTemplate) return text;
  const { documents, broken } = repository.parse(file, text);
  if (broken.length > 0) return text;
  const kinds = enginesFor(repository.options.engines, file, text).flatMap((engine) => engine.kinds ?? []);
  const isCompared = (document: Document): boolean =>
    kinds.some((kind) => kind.options.isComparedThroughUnits && kind.has(document)) &&
    !repository.roles().isPatch(document);
  return documents.flatMap((document) => (isCompared(document) ? [] : canonical(document.raw))).join('\n');
}

/** Maps each file, and each folder above it, to the files at or below that path. The root is the empty path. */
function indexByPath(files: readonly string[]): Map<string, string[]> {
  const below = new Map<string, string[]>([['', [...files]]]);
  for (const file of files) {
    for (let path = file; path !== ''; path = parentPath(path)) append(below, path, file);
  }
  return below;
}

/** A file that is too large to read counts as changed. */
function orIfTooLarge(differs: () => boolean): boolean {
  try {
    return differs();
  } catch (error) {
    if (error instanceof TooLarge) return true;
    throw error;
  }
}

/** The files that differ between two sides. */
export class ChangedFiles {
  private readonly touchedBelow: ReadonlyMap<string, readonly string[]>;
  private readonly answers = new Map<string, boolean>();

  constructor(private readonly sides: Sides) {
    const { before, after, candidates } = sides;
    const filesOf = ({ tree }: IndexedRepository): string[] =>
      walk(tree, '').flatMap(({ directory, path }) => (directory ? [] : path));
    const files = sorted(unique(candidates ?? [...filesOf(before), ...filesOf(after)]));
    const differs = (file: string): boolean => orIfTooLarge(() => before.tree.read(file) !== after.tree.read(file));
    this.touchedBelow = indexByPath(files.filter((file) => !IN_STATE_FOLDER.test(file) && differs(file)));
  }

  /** The files at or below some paths that differ at all. */
  touched(paths: readonly string[] = ['']): string[] {
    return unique(paths.flatMap((path) => this.touchedBelow.get(path) ?? []));
  }

  touches(paths: readonly string[] = ['']): boolean {
    return paths.some((path) => this.touchedBelow.get(path)?.length);
  }

  /** Whether a touched file differs by more than layout and comments. This parses both versions of it. */
  readonly isEdited = (file: string): boolean => {
    const contentIn = (side: IndexedRepository): string => comparableContent(side, file, side.tree.read(file));
    const { before, after } = this.sides;
    return remember(this.answers, file, () => orIfTooLarge(() => contentIn(before) !== contentIn(after)));
  };
}

export const changedFilesOf = cached((sides: Sides) => new ChangedFiles(sides));

export function isDataFile(file: string): boolean {
  return DATA_FILE.test(file);
}

/** Whether a file's name suggests that a controller could deploy it, or use it for rendering. */
export function isDeployable(file: string): boolean {
  return DEPLOYABLE_EXTENSION.test(file) && !TOOL_FILE.test(file);
}
