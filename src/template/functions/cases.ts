import { type Functions, fn } from '../values';

/** Go maps case one character at a time, so "ß" stays as it is. */
function eachCharacter(text: string, change: (character: string) => string): string {
  if (/^[ -~]*$/.test(text)) return change(text);
  return [...text].map((character) => ([...change(character)].length === 1 ? change(character) : character)).join('');
}

const upper = (text: string): string => eachCharacter(text, (part) => part.toUpperCase());
const lower = (text: string): string => eachCharacter(text, (part) => part.toLowerCase());

/** An acronym, a word, a number, a run of separators, or a run of anything else. */
const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{N}+|[-_\s]+|[^-_\s\p{Lu}\p{Ll}\p{Lo}\p{N}]+/gu;

/** Sprig's snake and kebab case. A number joins the word before it, unless lower-case letters follow it. */
function delimited(text: string, connector: string): string {
  const words = text.match(WORD) ?? [];
  const is = (pattern: RegExp, index: number): boolean => pattern.test(words[index] ?? '');
  const [alphanumeric, number, lowerCase] = [/^[\p{L}\p{N}]/u, /^\p{N}/u, /^[\p{Ll}\p{Lo}]/u];
  let afterNumber = false;
  const parts = words.map((word, index) => {
    const continues = afterNumber && (is(number, index) || is(lowerCase, index));
    const joins =
      continues ||
      !is(alphanumeric, index) ||
      !is(alphanumeric, index - 1) ||
      (is(number, index) && !is(lowerCase, index + 1));
    afterNumber = continues || is(number, index);
    return (joins ? '' : connector) + lower(word).replace(/[-_\s]/g, connector);
  });
  return parts.join('');
}

/** The last separator before each word goes; leading, trailing and repeated ones stay. */
function pascal(text: string): string {
  return text.replace(/([-_\s]?)([^-_\s]+)/gu, (_, separator: string, word: string, offset: number) => {
    const [first, ...rest] = word;
    const tail = /^\p{Lu}/u.test(word) ? rest.join('').replace(/^\p{Lu}+(?!\p{Ll})/u, lower) : rest.join('');
    return (offset === text.search(/[^-_\s]/) - separator.length ? separator : '') + upper(first) + tail;
  });
}

export const CASES: Functions = {
  upper: fn('string', upper),
  lower: fn('string', lower),
  title: fn('string', (text) => text.replace(/(?<=^|[\s\p{ASCII}])(?<!\w)./gsu, upper)),
  untitle: fn('string', (text) => text.replace(/(?<!\S)\S/gu, lower)),
  swapcase: fn('string', (text) =>
    text.replace(/\p{L}/gu, (letter) => (letter === lower(letter) ? upper(letter) : lower(letter))),
  ),
  snakecase: fn('string', (text) => delimited(text, '_')),
  kebabcase: fn('string', (text) => delimited(text, '-')),
  camelcase: fn('string', pascal),
};
