const UTF_8 = new TextDecoder();

const isLittleEndian = (bytes: Uint8Array): boolean => bytes[0] === 0xff && bytes[1] === 0xfe;
const isBigEndian = (bytes: Uint8Array): boolean => bytes[0] === 0xfe && bytes[1] === 0xff;

export function isUtf16(bytes: Uint8Array): boolean {
  return isLittleEndian(bytes) || isBigEndian(bytes);
}

/** Decodes a file as UTF-16 if it starts with such a byte order mark, and otherwise as UTF-8. Drops one mark. */
export function decodeText(bytes: Uint8Array): string {
  if (!isUtf16(bytes)) return UTF_8.decode(bytes);
  // Unlike TextDecoder, Buffer keeps an unpaired surrogate. An odd last byte is dropped.
  const codeUnits = Buffer.from(bytes.subarray(2, bytes.length - (bytes.length % 2)));
  if (isBigEndian(bytes)) codeUnits.swap16();
  return codeUnits.toString('utf16le');
}

/** Encodes a text as the file `original` is encoded, with a byte order mark if that has one. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const hasMark = isUtf16(original) || (original[0] === 0xef && original[1] === 0xbb && original[2] === 0xbf);
  const bytes = Buffer.from(hasMark ? `\ufeff${text}` : text, isUtf16(original) ? 'utf16le' : 'utf8');
  return isBigEndian(original) ? bytes.swap16() : bytes;
}
