import { dig, type Path, stringsIn } from '../../../base/data';
import { quote } from '../../../base/text';
import { leavesOf } from '../parameters';
import type { ApplicationSetSpec, Generator } from '../types/application-set';
import { Failure } from './failure';
import { Templater } from './templater';

/** Fields whose text is passed on to a tool that has braces of its own. */
const FREE_TEXT =
  /^(values|valuesObject|parameters|annotations|commonAnnotations|patches|plugin|info|templatePatch|jqPathExpressions)$/;

/** The names of the parameters that generators add, such as `values.x` and `path[0]`. */
const GENERATOR_PARAMETER = /^(values\.|metadata\.(labels|annotations)\.|path[.[])\S+$/;

function isInFreeText(path: Path): boolean {
  // The `values` of a generator are not Helm values.
  const isGeneratorValue = path[1] === 'generators' && path.at(-2) === 'values';
  if (isGeneratorValue) return false;
  const pathInTemplate = path.slice(path.indexOf('template') + 1);
  return pathInTemplate.some((key) => FREE_TEXT.test(String(key)));
}

/** Whether an unresolved tag was meant to be a parameter, and not a template for another tool. */
export function isParameterTag(tag: string, path: Path, isParameter: (name: string) => boolean): boolean {
  if (!isInFreeText(path) || GENERATOR_PARAMETER.test(tag)) return true;
  return tag.startsWith('.') && isParameter(tag.slice(1));
}

export interface TemplateFault {
  readonly path: Path;
  readonly message: string;
  readonly fix?: string;
  /** The fault is not certain, because it depends on parameters that are not known. */
  readonly possible?: boolean;
}

/** Whether a generator may set `values.NAME`. Only for a cluster generator can waves be sure that it does not. */
function maySetValue(generator: Generator, name: string): boolean {
  return leavesOf([generator]).some((leaf) => !leaf.clusters || dig(leaf.clusters.values, name) !== undefined);
}

/** Whether the set's only generator is a merge, in which a later child sets `values.NAME` and the first does not. */
function isSetOnlyByOverride({ generators }: ApplicationSetSpec, name: string): boolean {
  if (generators.length !== 1) return false;
  const [base, ...overrides] = generators[0].merge?.generators ?? [];
  if (!base || maySetValue(base, name)) return false;
  return overrides.some((override) => maySetValue(override, name));
}

/** What is wrong with one tag in a set that does not use Go templates. */
function tagFault(spec: ApplicationSetSpec, tag: string, path: Path): TemplateFault | undefined {
  if (!isParameterTag(tag, path, () => false)) return undefined;
  const isGoSyntax = /^-?\s*\./.test(tag);
  if (isGoSyntax) {
    return {
      path,
      message: `leaves {{${tag}}} in its Applications, since it has no goTemplate`,
      fix: 'set `goTemplate: true`, or remove the dot',
    };
  }
  if (!tag.startsWith('values.') || !isSetOnlyByOverride(spec, tag.slice('values.'.length))) return undefined;
  return {
    path,
    possible: true,
    message: `sets ${quote(tag)} only for some clusters; any other gets {{${tag}}} as it is written`,
    fix: "give it a default in the `values` of the merge's first generator",
  };
}

const TAG = /\{\{(.{1,200}?)\}\}/g;

/** The faults of a template that can be found without its parameters. This is for a set that cannot be expanded. */
export function* templateFaults(spec: ApplicationSetSpec): Iterable<TemplateFault> {
  const templater = new Templater(spec);
  const texts = [
    ...stringsIn(spec.template, ['spec', 'template']),
    ...stringsIn(spec.templatePatch, ['spec', 'templatePatch']),
  ];
  for (const [text, path] of texts) {
    try {
      templater.compile(text, path);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      yield { path: error.path, message: `fails for every element: ${error.message}` };
      return;
    }
    if (spec.goTemplate) continue;
    for (const [, tag] of text.matchAll(TAG)) {
      const fault = tagFault(spec, tag.trim(), path);
      if (fault) yield fault;
    }
  }
}
