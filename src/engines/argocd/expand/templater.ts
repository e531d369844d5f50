import { cachedRecent, type Path } from '../../../base/data';
import { quote } from '../../../base/text';
import { TemplateError } from '../../../template/errors';
import { spend } from '../../../template/meter';
import { parseTemplate } from '../../../template/parser';
import { type MissingKey, render } from '../../../template/render';
import type { Dict } from '../../../template/values';
import { countLines } from '../../../yaml/chunk';
import type { ApplicationSetSpec } from '../types/application-set';
import { Failure, Unknowable } from './failure';
import { findArgoFunction } from './functions';

export type Render<T> = (parameters: Dict) => T;

/** A `{{tag}}` in a set without `goTemplate`, for which there is no parameter. */
export interface UnresolvedTag {
  readonly tag: string;
  /** The field of the set that contains the tag. */
  readonly path: Path;
}

/** Many sets contain the same templates. */
const parse = cachedRecent(200, (text) => parseTemplate(text, findArgoFunction));

/** All the options that Go templates have. */
const OPTIONS = new Map<string, MissingKey>([
  ['missingkey=default', 'invalid'],
  ['missingkey=invalid', 'invalid'],
  ['missingkey=zero', 'zero'],
  ['missingkey=error', 'error'],
]);

/** Runs `work`, and turns an error in the template `text` into an error of the set, at the right line. */
function withSetErrors<T>(text: string, path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const { message, kind, names, offset = 0 } = error;
    if (kind === 'unknowable') {
      throw new Unknowable({
        reason: `a template cannot be rendered offline: ${message}`,
        remedy: 'pass that value in as a parameter',
      });
    }
    throw new Failure(message, [...path, countLines(text, offset)], { kind, names });
  }
}

function hasCompleteTag(line: string): boolean {
  const start = line.indexOf('{{');
  return start >= 0 && line.includes('}}', start + 2);
}

/** Compiles a text of a set without `goTemplate`. A tag is the name of a parameter, and an unknown tag is kept. */
function compileLegacy(
  text: string,
  path: Path,
  onUnresolved: (tag: UnresolvedTag) => void,
): Render<string> | undefined {
  if (!text.split('\n').some(hasCompleteTag)) return undefined;
  // The tags are at the odd indexes, and the text around them is at the even indexes.
  const parts = text.split(/\{\{(.*?)\}\}/s);
  return (parameters) => {
    if (parts[parts.length - 1].includes('{{')) throw new Failure('a {{ is never closed', path);
    spend(parts.length);
    let result = parts[0];
    for (let index = 1; index < parts.length; index += 2) {
      const tag = parts[index].trim();
      const value = parameters.get(tag);
      if (typeof value === 'string') {
        result += value;
      } else {
        onUnresolved({ tag, path });
        result += `{{${parts[index]}}}`;
      }
      result += parts[index + 1];
    }
    return result;
  };
}

function invalidOptionFailure(option: string, index: number): Failure {
  const problem = `${quote(option)} is not an option of Go templates, and crashes the controller`;
  const path = ['spec', 'goTemplateOptions', index];
  return new Failure(`${problem}; write missingkey=error, zero or invalid`, path, { kind: 'invalid-option' });
}

/** Compiles strings with the template syntax and the options of one set. */
export class Templater {
  readonly goTemplate: boolean;
  /** Rendering adds to this list. The caller replaces it before each Application. */
  unresolvedTags: UnresolvedTag[] = [];
  private readonly missingKey: MissingKey = 'invalid';
  /** Thrown only when a text is compiled, because the controller does not read the options before that. */
  private readonly invalidOption?: Failure;

  constructor({ goTemplate = false, goTemplateOptions = [] }: ApplicationSetSpec) {
    this.goTemplate = goTemplate;
    if (!goTemplate) return;
    for (const [index, option] of goTemplateOptions.entries()) {
      const missingKey = OPTIONS.get(option);
      if (missingKey) this.missingKey = missingKey;
      else this.invalidOption = invalidOptionFailure(option, index);
    }
  }

  /** Returns undefined if the text is not a template. */
  compile(text: string, path: Path, missingKey = this.missingKey): Render<string> | undefined {
    if (this.invalidOption) throw this.invalidOption;
    if (!text.includes('{{')) return undefined;
    if (!this.goTemplate) return compileLegacy(text, path, (tag) => this.unresolvedTags.push(tag));
    const template = withSetErrors(text, path, () => parse(text));
    return (parameters) => withSetErrors(text, path, () => render(template, parameters, missingKey));
  }
}
