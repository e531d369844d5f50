import { dig, type Path, stringsIn } from '../../../base/data';
import { quote } from '../../../base/text';
import { leavesOf } from '../parameters';
import type { ApplicationSetSpec } from '../types/application-set';
import { Failure } from './failure';
import { Templater } from './templater';

/** Fields whose text is passed on to a tool that has braces of its own. */
const FREE_TEXT =
  /^(values|valuesObject|parameters|annotations|commonAnnotations|patches|plugin|info|templatePatch|jqPathExpressions)$/;

/** Whether a tag of the older syntax that found no parameter was meant to be one, and not another tool's template. */
export function isParameterTag(tag: string, path: Path, isParameter: (name: string) => boolean): boolean {
  const inFreeText =
    path.slice(path.indexOf('template') + 1).some((key) => FREE_TEXT.test(String(key))) &&
    !(path.at(-2) === 'values' && path[1] === 'generators');
  return (
    !inFreeText ||
    /^(values\.|metadata\.(labels|annotations)\.|path[.[])\S+$/.test(tag) ||
    (tag.startsWith('.') && isParameter(tag.slice(1)))
  );
}

export interface TemplateFault {
  readonly path: Path;
  readonly message: string;
  readonly fix?: string;
  /** It depends on parameters that are not known here. */
  readonly possible?: boolean;
}

function legacyFault(spec: ApplicationSetSpec, tag: string, path: Path): TemplateFault | undefined {
  if (!isParameterTag(tag, path, () => false)) return undefined;
  if (/^-?\s*\./.test(tag))
    return {
      path,
      message: `leaves {{${tag}}} in its Applications, since it has no goTemplate`,
      fix: 'set `goTemplate: true`, or remove the dot',
    };
  const [first, ...overrides] = spec.generators.length === 1 ? (spec.generators[0].merge?.generators ?? []) : [];
  const sets = (generator: (typeof spec.generators)[number]): boolean =>
    leavesOf([generator]).some(
      (leaf) => !leaf.clusters || dig(leaf.clusters.values, tag.slice('values.'.length)) !== undefined,
    );
  if (!tag.startsWith('values.') || !first || sets(first) || !overrides.some(sets)) return undefined;
  return {
    path,
    possible: true,
    message: `sets ${quote(tag)} only for some clusters; any other gets {{${tag}}} as it is written`,
    fix: "give it a default in the `values` of the merge's first generator",
  };
}

/** What is wrong with a template whatever its parameters, for a set that cannot be expanded. */
export function* templateFaults(spec: ApplicationSetSpec): Iterable<TemplateFault> {
  const templater = new Templater(spec);
  for (const [text, path] of [
    ...stringsIn(spec.template, ['spec', 'template']),
    ...stringsIn(spec.templatePatch, ['spec', 'templatePatch']),
  ]) {
    try {
      templater.text(text, path);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      yield { path: error.path, message: `fails for every element: ${error.message}` };
      return;
    }
    for (const [, tag] of spec.goTemplate ? [] : text.matchAll(/\{\{(.{1,200}?)\}\}/g))
      yield* [legacyFault(spec, tag.trim(), path) ?? []].flat();
  }
}
