import { isData } from '../../../base/data';
import { fail } from '../../../template/errors';
import { findFunction } from '../../../template/functions';
import { spendText } from '../../../template/meter';
import { type FunctionFinder, finderOf, fn, fromData, nilList, toData, type Value } from '../../../template/values';
import { goYaml } from '../../../yaml/go-yaml';
import { parseFirst } from '../../../yaml/read';
import { normalizeName } from '../parameters';

/** The last argument is the name. Before it there may be a maximum length, and whether to cut between words. */
function slugify(args: Value[]): string {
  const name = args.at(-1) ?? '';
  const [length = 50n, cutsBetweenWords = true] = args.slice(0, -1);
  if (typeof name !== 'string' || typeof length !== 'bigint' || typeof cutsBetweenWords !== 'boolean') {
    fail('expects an int, a bool and a string, of which the first two are optional');
  }
  const maxLength = Number(length);
  const normalized = normalizeName(name);
  const shortened = cutsBetweenWords ? normalized : normalized.slice(0, maxLength);
  const slug = shortened.replace(/[-.]+/g, '-').replace(/-$/, '');
  if (maxLength <= 0 || slug.length <= maxLength) return slug;
  const lastDash = slug.lastIndexOf('-', maxLength);
  return slug.slice(0, lastDash > 0 ? lastDash : maxLength);
}

function readYaml(text: string): unknown {
  spendText(text.length);
  const { value, fault } = parseFirst(text);
  if (fault) fail(`line ${fault.line} is not valid YAML: ${fault.message}`);
  return value;
}

const findAddedFunction = finderOf({
  normalize: fn('string', normalizeName),
  slugify: fn('...any', (...args) => slugify(args)),
  toYaml: fn('any', (value) => goYaml(toData(value))),
  fromYaml: fn('string', (text) => {
    const value = readYaml(text) ?? {};
    return isData(value) ? fromData(value) : fail('the text is not a YAML map');
  }),
  fromYamlArray: fn('string', (text) => {
    const value = readYaml(text);
    if (value === null) return nilList();
    return Array.isArray(value) ? fromData(value) : fail('the text is not a YAML list');
  }),
});

/** The functions that an ApplicationSet can call: those that Argo CD adds, and those of Go and Sprig. */
export const findArgoFunction: FunctionFinder = (name) => findAddedFunction(name) ?? findFunction(name);
