import { isData } from '../../../base/data';
import { fail } from '../../../template/errors';
import { FUNCTIONS } from '../../../template/functions';
import { spendText } from '../../../template/meter';
import { type Functions, fn, fromData, nilList, toData, type Value } from '../../../template/values';
import { parseFirst } from '../../../yaml/read';
import { normalizeName } from '../parameters';
import { goYaml } from './go-yaml';

/** The name comes last, after an optional length and whether to cut at a word. */
function slugify(values: Value[]): string {
  const name = values.at(-1) ?? '';
  const [length = 50n, atWord = true] = values.slice(0, -1);
  if (typeof name !== 'string' || typeof length !== 'bigint' || typeof atWord !== 'boolean')
    fail('expects an int, a bool and a string, of which the first two are optional');
  const most = Number(length);
  const slug = normalizeName(name)
    .slice(0, atWord ? undefined : most)
    .replace(/[-.]+/g, '-')
    .replace(/-$/, '');
  if (most <= 0 || slug.length <= most) return slug;
  const boundary = slug.lastIndexOf('-', most);
  return slug.slice(0, boundary > 0 ? boundary : most);
}

function readYaml(text: string): unknown {
  spendText(text.length);
  const { value, fault } = parseFirst(text);
  return fault ? fail(`line ${fault.line} is not valid YAML: ${fault.message}`) : value;
}

export const ARGO_FUNCTIONS: Functions = {
  ...FUNCTIONS,
  normalize: fn('string', normalizeName),
  slugify: fn('...any', (...values) => slugify(values)),
  toYaml: fn('any', (value) => goYaml(toData(value))),
  fromYaml: fn('string', (text) => {
    const value = readYaml(text) ?? {};
    return isData(value) ? fromData(value) : fail('the text is no YAML map');
  }),
  fromYamlArray: fn('string', (text) => {
    const value = readYaml(text);
    return value === null ? nilList() : Array.isArray(value) ? fromData(value) : fail('the text is no YAML list');
  }),
};
