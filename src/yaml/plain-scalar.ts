/** The words that YAML 1.1 reads as true, false or null. */
const KEYWORDS = new Map<string, boolean | null>();

function addKeywords(words: readonly string[], value: boolean | null): void {
  for (const word of words) {
    KEYWORDS.set(word, value);
    KEYWORDS.set(word.toUpperCase(), value);
    KEYWORDS.set(word[0].toUpperCase() + word.slice(1), value);
  }
}

addKeywords(['y', 'yes', 'true', 'on'], true);
addKeywords(['n', 'no', 'false', 'off'], false);
addKeywords(['~', 'null'], null);

const LONGEST_KEYWORD = 'false'.length;
const CODE_OF_NINE = '9'.charCodeAt(0);
const INTEGER_IN_OTHER_BASE = /^([-+]?)(0x[0-9a-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** The value of an unquoted scalar for the controllers' Go reader. It follows YAML 1.1, but dates and `1:30` stay text. */
export function plainScalar(text: string): unknown {
  // This runs for every scalar, so the length and the first character are checked before the slower tests.
  if (text.length <= LONGEST_KEYWORD && KEYWORDS.has(text)) return KEYWORDS.get(text);
  if (text.charCodeAt(0) > CODE_OF_NINE || !/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const integer = INTEGER_IN_OTHER_BASE.exec(digits);
  if (integer) {
    const [, sign, unsigned] = integer;
    // A leading 0 means octal.
    const magnitude = Number(unsigned.replace(/^0(?=\d)/, '0o'));
    return sign === '-' && magnitude !== 0 ? -magnitude : magnitude;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}
