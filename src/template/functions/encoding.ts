import { createDecipheriv, createHash } from 'node:crypto';
import type * as Base from '@scure/base';
import { spendText } from '../meter';
import { type Callable, type Functions, fn, fromData, integerOf, Struct, sortedEntries, type Value } from '../values';
import { mustTwins } from './collections';

/** Go's JSON: sorted keys, exact integers, and by default `<`, `>` and `&` escaped. */
export function jsonOf(value: Value, escapesHtml = true, indent?: string): string {
  const inner = indent === undefined ? undefined : `${indent}  `;
  const wrap = (open: string, parts: string[], close: string): string =>
    inner === undefined || parts.length === 0
      ? open + parts.join(',') + close
      : `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
  let text: string;
  if (Array.isArray(value))
    text = value.nil
      ? 'null'
      : wrap(
          '[',
          value.map((item) => jsonOf(item, escapesHtml, inner)),
          ']',
        );
  else if (value instanceof Map)
    text = wrap(
      '{',
      sortedEntries(value).map(
        ([key, item]) => `${jsonOf(key, escapesHtml)}:${inner ? ' ' : ''}${jsonOf(item, escapesHtml, inner)}`,
      ),
      '}',
    );
  else {
    const plain =
      integerOf(value)?.toString() ?? JSON.stringify(value instanceof Struct ? value.json : (value ?? null));
    text = plain.replace(
      escapesHtml ? /[<>&\u2028\u2029]/g : /[\u2028\u2029]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  }
  spendText(text.length);
  return text;
}

/** For the functions that swallow their error, and give `fallback`. */
export function orElse(attempt: () => Value, fallback: Value): Value {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof RangeError || (error as { kind?: string }).kind) throw error;
    return fallback;
  }
}

const hash = (algorithm: string): Callable => fn('string', (text) => createHash(algorithm).update(text).digest('hex'));
const base32 = (): Base.BytesCoder => require('@scure/base').base32;

/** On bad input these give Go's error message as their result. */
function decode(
  name: string,
  text: string,
  alphabet: RegExp,
  block: number,
  bytesOf: (clean: string) => Uint8Array,
): Value {
  const clean = text.replace(/[\r\n]/g, '');
  const valid = alphabet.exec(clean)?.[0].length ?? 0;
  const error = `illegal ${name} data at input byte ${valid < clean.length ? valid : clean.length - (clean.length % block)}`;
  return valid < clean.length || clean.length % block > 0
    ? error
    : orElse(() => Buffer.from(bytesOf(clean)).toString(), error);
}

function decryptAes(password: string, encoded: string): string {
  if (encoded === '') return '';
  const bytes = Buffer.from(encoded, 'base64');
  const decipher = createDecipheriv('aes-256-cbc', Buffer.concat([Buffer.from(password)], 32), bytes.subarray(0, 16));
  return Buffer.concat([decipher.update(bytes.subarray(16)), decipher.final()]).toString();
}

const parseJson = (text: string): Value => fromData(JSON.parse(text));

const WITH_TWINS: Functions = {
  toJson: fn('any', (value) => jsonOf(value)),
  toRawJson: fn('any', (value) => jsonOf(value, false)),
  toPrettyJson: fn('any', (value) => jsonOf(value, true, '')),
};

export const ENCODING: Functions = {
  ...WITH_TWINS,
  ...mustTwins(WITH_TWINS),
  fromJson: fn('string', (text) => orElse(() => parseJson(text), null)),
  mustFromJson: fn('string', parseJson),
  b64enc: fn('string', (text) => Buffer.from(text).toString('base64')),
  b64dec: fn('string', (text) =>
    decode('base64', text, /^[A-Za-z\d+/]*={0,2}/, 4, (clean) => Buffer.from(clean, 'base64')),
  ),
  b32enc: fn('string', (text) => base32().encode(Buffer.from(text))),
  b32dec: fn('string', (text) => decode('base32', text, /^[A-Z2-7]*={0,6}/, 8, base32().decode)),
  sha1sum: hash('sha1'),
  sha256sum: hash('sha256'),
  sha512sum: hash('sha512'),
  adler32sum: fn('string', (text) => String(require('adler-32').buf(Buffer.from(text)) >>> 0)),
  decryptAES: fn('string string', decryptAes),
};
