import { type Functions, fn } from '../values';

/** Go changes case one character at a time, so "ß" does not become "SS". */
function changeCase(text: string, change: (character: string) => string): string {
  if (/^[ -~]*$/.test(text)) return change(text);
  const characters = [...text].map((character) => {
    const changed = change(character);
    return [...changed].length === 1 ? changed : character;
  });
  return characters.join('');
}

const upper = (text: string): string => changeCase(text, (part) => part.toUpperCase());
const lower = (text: string): string => changeCase(text, (part) => part.toLowerCase());

/** An acronym, a word, a number, a run of separators, or a run of anything else. */
const wordPattern = (): RegExp =>
  /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{N}+|[-_\s]+|[^-_\s\p{Lu}\p{Ll}\p{Lo}\p{N}]+/gu;

const isAlphanumeric = (word = ''): boolean => /^[\p{L}\p{N}]/u.test(word);
const isNumber = (word = ''): boolean => /^\p{N}/u.test(word);
const isLowerCase = (word = ''): boolean => /^[\p{Ll}\p{Lo}]/u.test(word);

/** Sprig's snake and kebab case. A number is joined to the word before it, unless lower-case letters follow it. */
function toDelimitedCase(text: string, delimiter: string): string {
  const words = text.match(wordPattern()) ?? [];
  let result = '';
  // A number and the digits and lower-case letters after it stay together, as in `2m3s`.
  let isInNumber = false;
  for (const [index, word] of words.entries()) {
    const continuesNumber: boolean = isInNumber && (isNumber(word) || isLowerCase(word));
    const isBetweenWords = isAlphanumeric(words[index - 1]) && isAlphanumeric(word);
    const isNumberSuffix = isNumber(word) && !isLowerCase(words[index + 1]);
    if (isBetweenWords && !continuesNumber && !isNumberSuffix) result += delimiter;
    result += lower(word).replace(/[-_\s]/g, delimiter);
    isInNumber = continuesNumber || isNumber(word);
  }
  return result;
}

/** Sprig's `camelcase`. It removes one separator between two words, and keeps leading, trailing and repeated ones. */
function toPascalCase(text: string): string {
  const firstWordStart = text.search(/[^-_\s]/);
  return text.replace(/([-_\s]?)([^-_\s]+)/gu, (_, separator: string, word: string, offset: number) => {
    const [initial] = word;
    let rest = word.slice(initial.length);
    // An acronym keeps only its first capital.
    if (/^\p{Lu}/u.test(word)) rest = rest.replace(/^\p{Lu}+(?!\p{Ll})/u, lower);
    const isFirstWord = offset + separator.length === firstWordStart;
    return (isFirstWord ? separator : '') + upper(initial) + rest;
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
  snakecase: fn('string', (text) => toDelimitedCase(text, '_')),
  kebabcase: fn('string', (text) => toDelimitedCase(text, '-')),
  camelcase: fn('string', toPascalCase),
};
