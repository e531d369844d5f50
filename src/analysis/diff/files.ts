import { canonical, sorted, unique } from '../../base/data';
import { walk } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import { enginesFor } from '../../model/engine';
import { TooLarge } from '../../repository/disk';
import type { IndexedRepository } from '../../repository/repository';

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

/** The files that differ by more than layout and comments. With `candidates`, only those files are compared. */
export function changedFiles(
  before: IndexedRepository,
  after: IndexedRepository,
  candidates?: readonly string[],
): string[] {
  const filesOf = ({ tree }: IndexedRepository): string[] =>
    walk(tree, '').flatMap(({ directory, path }) => (directory ? [] : path));
  const differs = (file: string): boolean => {
    try {
      const old = before.tree.read(file);
      const now = after.tree.read(file);
      return old !== now && comparableContent(before, file, old) !== comparableContent(after, file, now);
    } catch (error) {
      if (error instanceof TooLarge) return true;
      throw error;
    }
  };
  const files = sorted(unique(candidates ?? [...filesOf(before), ...filesOf(after)]));
  return files.filter((file) => !IN_STATE_FOLDER.test(file) && differs(file));
}

/** Whether a file's name suggests that a controller could deploy it, or use it for rendering. */
export function isDeployable(file: string): boolean {
  return DEPLOYABLE_EXTENSION.test(file) && !TOOL_FILE.test(file);
}
