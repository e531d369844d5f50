import { canonical, sorted, unique } from '../../base/data';
import { walk } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import { enginesFor } from '../../model/engine';
import { TooLarge } from '../../repository/disk';
import type { IndexedRepository } from '../../repository/repository';

const IS_DATA = /\.(ya?ml|json)$/i;

/** What a file means to a controller, without the objects that are compared through their units. */
function meaningOf(repository: IndexedRepository, file: string, text: string | undefined): string {
  if (text === undefined) return '';
  const isChartTemplate = text.includes('{{') && /(^|\/)templates\//.test(file);
  if (!IS_DATA.test(file) || isChartTemplate) return text;
  const { documents, broken } = repository.parse(file, text);
  if (broken.length > 0) return text;
  const kinds = enginesFor(repository.options.engines, file, text).flatMap((engine) => engine.kinds ?? []);
  const isCompared = (document: Document): boolean =>
    kinds.some((kind) => kind.options.isComparedThroughUnits && kind.has(document)) &&
    !repository.roles().isPatch(document);
  return documents.flatMap((document) => (isCompared(document) ? [] : canonical(document.raw))).join('\n');
}

/** Those of `candidates`, or else of all files, that differ by more than layout and comments. */
export function changedFiles(
  before: IndexedRepository,
  after: IndexedRepository,
  candidates?: readonly string[],
): string[] {
  const filesOf = ({ tree }: IndexedRepository): string[] =>
    walk(tree, '').flatMap(({ directory, path }) => (directory ? [] : path));
  const differs = (file: string): boolean => {
    try {
      const [old, now] = [before.tree.read(file), after.tree.read(file)];
      return old !== now && meaningOf(before, file, old) !== meaningOf(after, file, now);
    } catch (error) {
      if (error instanceof TooLarge) return true;
      throw error;
    }
  };
  return sorted(unique(candidates ?? [...filesOf(before), ...filesOf(after)])).filter(
    (file) => !/(^|\/)\.waves\//.test(file) && differs(file),
  );
}

/** Whether a controller could make anything of a file. */
export function isDeployable(file: string): boolean {
  return (
    /\.(ya?ml|json|jsonnet|libsonnet|tpl|env|properties|cue|tgz)$/i.test(file) &&
    !/(^|\/)(\.|(package(-lock)?|tsconfig|waves-baseline)\.json$|(waves|cdk8s)\.ya?ml$)/.test(file)
  );
}
