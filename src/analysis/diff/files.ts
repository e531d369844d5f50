import { canonical, sorted, unique } from '../../base/data';
import { walk } from '../../base/tree';
import { KINDS } from '../../engines';
import { TooLarge } from '../../repository/disk';
import type { IndexedRepository } from '../../repository/repository';

const IS_DATA = /\.(ya?ml|json)$/i;

/** What a file means to a controller, less the objects that are compared one by one. */
function meaningOf(repository: IndexedRepository, file: string, text: string | undefined): string {
  if (text === undefined || !IS_DATA.test(file) || (text.includes('{{') && /(^|\/)templates\//.test(file)))
    return text ?? '';
  const { documents, broken } = repository.parse(file, text);
  if (broken.length > 0) return text;
  const isCompared = (document: (typeof documents)[number]): boolean =>
    document.kind !== 'Rollout' && KINDS.some((kind) => kind.has(document)) && !repository.roles().isPatch(document);
  return documents
    .flatMap((document) => (isCompared(document) && !/Analysis/.test(document.kind) ? [] : canonical(document.raw)))
    .join('\n');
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
