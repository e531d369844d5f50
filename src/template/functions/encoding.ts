import { createDecipheriv, createHash } from 'node:crypto';
import type * as Base from '@scure/base';
import { unicodeEscape } from '../../base/text';
import { withFallback } from '../errors';
import { spendText } from '../meter';
import { type Callable, type Functions, fn, fromData, integerOf, Struct, sortedEntries, type Value } from '../values';
import { mustVariants } from './variants';

function scalarJson(value: Value, escapesHtml: boolean): string {
  const integer = integerOf(value);
  if (integer !== undefined) return integer.toString();
  const json = JSON.stringify(value instanceof Struct ? value.json : (value ?? null));
  return json.replace(escapesHtml ? /[<>&\u2028\u2029]/g : /[\u2028\u2029]/g, unicodeEscape);
}

/**
 * Encodes a value as Go's JSON encoder does: keys are sorted, integers are exact, and by default `<`, `>` and `&`
 * are escaped. If `indent` is given, each item is on its own line, and `indent` is the indentation of the value.
 */
export function jsonOf(value: Value, escapesHtml = true, indent?: string): string {
  const itemIndent = indent === undefined ? undefined : `${indent}  `;
  const encode = (item: Value): string => jsonOf(item, escapesHtml, itemIndent);
  const enclose = (open: string, parts: string[], close: string): string => {
    if (itemIndent === undefined || parts.length === 0) return open + parts.join(',') + close;
    const lines = parts.map((part) => itemIndent + part);
    return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
  };
  let text: string;
  if (Array.isArray(value)) {
    text = value.nil ? 'null' : enclose('[', value.map(encode), ']');
  } else if (value instanceof Map) {
    const colon = indent === undefined ? ':' : ': ';
    const entries = sortedEntries(value).map(([key, item]) => encode(key) + colon + encode(item));
    text = enclose('{', entries, '}');
  } else {
    text = scalarJson(value, escapesHtml);
  }
  spendText(text.length);
  return text;
}

const hash = (algorithm: string): Callable => fn('string', (text) => createHash(algorithm).update(text).digest('hex'));
const base32 = (): Base.BytesCoder => require('@scure/base').base32;

interface Encoding {
  readonly name: string;
  /** Matches the valid characters at the start of a text. */
  readonly validPrefix: RegExp;
  /** The length of a valid text is a multiple of this. */
  readonly blockLength: number;
  readonly decode: (text: string) => Uint8Array;
}

const BASE64: Encoding = {
  name: 'base64',
  validPrefix: /^[A-Za-z\d+/]*={0,2}/,
  blockLength: 4,
  decode: (text) => Buffer.from(text, 'base64'),
};

const BASE32: Encoding = {
  name: 'base32',
  validPrefix: /^[A-Z2-7]*={0,6}/,
  blockLength: 8,
  decode: (text) => base32().decode(text),
};

/** For input that is not valid, Sprig returns Go's error message as the result. */
function decodeText({ name, validPrefix, blockLength, decode }: Encoding, input: string): string {
  const errorAt = (offset: number): string => `illegal ${name} data at input byte ${offset}`;
  const text = input.replace(/[\r\n]/g, '');
  const validLength = validPrefix.exec(text)?.[0].length ?? 0;
  if (validLength < text.length) return errorAt(validLength);
  const incompleteLength = text.length % blockLength;
  if (incompleteLength > 0) return errorAt(text.length - incompleteLength);
  return withFallback(() => Buffer.from(decode(text)).toString(), errorAt(text.length));
}

function decryptAes(password: string, encoded: string): string {
  if (encoded === '') return '';
  const bytes = Buffer.from(encoded, 'base64');
  // The key is the password, cut or padded with zeros to 32 bytes.
  const key = Buffer.concat([Buffer.from(password)], 32);
  const initializationVector = bytes.subarray(0, 16);
  const decipher = createDecipheriv('aes-256-cbc', key, initializationVector);
  return Buffer.concat([decipher.update(bytes.subarray(16)), decipher.final()]).toString();
}

const parseJson = (text: string): Value => fromData(JSON.parse(text));

const WITH_MUST_VARIANT: Functions = {
  toJson: fn('any', (value) => jsonOf(value)),
  toRawJson: fn('any', (value) => jsonOf(value, false)),
  toPrettyJson: fn('any', (value) => jsonOf(value, true, '')),
};

export const ENCODING: Functions = {
  ...WITH_MUST_VARIANT,
  ...mustVariants(WITH_MUST_VARIANT),
  fromJson: fn('string', (text) => withFallback(() => parseJson(text), null)),
  mustFromJson: fn('string', parseJson),
  b64enc: fn('string', (text) => Buffer.from(text).toString('base64')),
  b64dec: fn('string', (text) => decodeText(BASE64, text)),
  b32enc: fn('string', (text) => base32().encode(Buffer.from(text))),
  b32dec: fn('string', (text) => decodeText(BASE32, text)),
  sha1sum: hash('sha1'),
  sha256sum: hash('sha256'),
  sha512sum: hash('sha512'),
  adler32sum: fn('string', (text) => String(require('adler-32').buf(Buffer.from(text)) >>> 0)),
  decryptAES: fn('string string', decryptAes),
};
