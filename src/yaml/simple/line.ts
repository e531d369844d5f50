// Splits one line of simple YAML into its parts.

import { cachedRecent } from '../../base/data';
import { plainScalar } from '../plain-scalar';
import { KEY, QUOTED, readFlow, scalarOf } from './flow';

/** A line such as `  - key: value # comment`, in which each part may be absent. Columns count from 0. */
export interface Line {
  readonly indent: number;
  /** It starts with the dash of a list item. */
  readonly isItem: boolean;
  /** The column of what follows the dash, or else the same as `indent`. */
  readonly start: number;
  readonly key: string | undefined;
  /** Undefined if the line ends after its key. All equal lines share a map or a list, so it must be copied. */
  readonly value: unknown;
  readonly valueStart: number;
  readonly valueEnd: number;
}

/** Stands for a line that is blank or has only a comment. */
export const BLANK: Line = {
  indent: 0,
  isItem: false,
  start: 0,
  key: undefined,
  value: undefined,
  valueStart: 0,
  valueEnd: 0,
};

/** Control characters, surrogates, and all white space except the space. */
const UNUSUAL_CHARACTER = /[^ -~\u00a1-\ud7ff]|[^\S ]/;
const HEAD = new RegExp(`^( *)(- +)?(?:(${KEY}):(?: +|$))?`);
const QUOTED_VALUE = new RegExp(`^(?:${QUOTED})`);
const STARTS_PLAIN_VALUE = /^(?:[^-?:,[\]{}#&*!|>'"%@`<]|-[^ ])/;
/** A colon that would make the text before it a key. */
const ENDS_KEY = /:( |$)/;
const ONLY_COMMENT = /^(?: +#.*| *)$/;

/** The value at the start of `text`, and its length. The value is undefined if it is not simple. */
function readValue(text: string): { readonly value: unknown; readonly length: number } {
  if (text[0] === '[' || text[0] === '{') return readFlow(text);
  const quoted = QUOTED_VALUE.exec(text)?.[0];
  if (quoted) return { value: scalarOf(quoted), length: quoted.length };
  const comment = text.indexOf(' #');
  const plain = (comment < 0 ? text : text.slice(0, comment)).trimEnd();
  const isPlain = STARTS_PLAIN_VALUE.test(plain) && !ENDS_KEY.test(plain);
  return { value: isPlain ? plainScalar(plain) : undefined, length: plain.length };
}

function splitLine(text: string): Line | undefined {
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  const head = HEAD.exec(text) as RegExpExecArray;
  const indent = head[1].length;
  const isItem = head[2] !== undefined;
  const start = isItem ? indent + head[2].length : indent;
  const key: string | undefined = head[3];
  const valueStart = head[0].length;
  const rest = text.slice(valueStart);
  const hasValue = rest !== '' && rest[0] !== '#';
  if (key === undefined) {
    if (!isItem) return hasValue ? undefined : BLANK;
    if (!hasValue) return undefined;
  } else if (plainScalar(key) !== key) {
    return undefined;
  }
  if (!hasValue) return { indent, isItem, start, key, value: undefined, valueStart, valueEnd: valueStart };
  const { value, length } = readValue(rest);
  if (value === undefined || !ONLY_COMMENT.test(rest.slice(length))) return undefined;
  return { indent, isItem, start, key, value, valueStart, valueEnd: valueStart + length };
}

/** The parts of a line, or undefined if it is not simple. Most lines of a manifest are in many other manifests too. */
export const readLine = cachedRecent(2000, splitLine);
