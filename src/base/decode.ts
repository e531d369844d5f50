const UTF_8 = new TextDecoder();

/** Decodes a file as UTF-16 if it starts with such a byte order mark, and otherwise as UTF-8. Drops one mark. */
export function decodeText(bytes: Uint8Array): string {
  const isLittleEndian = bytes[0] === 0xff && bytes[1] === 0xfe;
  const isBigEndian = bytes[0] === 0xfe && bytes[1] === 0xff;
  if (!isLittleEndian && !isBigEndian) return UTF_8.decode(bytes);
  // Unlike TextDecoder, Buffer keeps an unpaired surrogate. An odd last byte is dropped.
  const codeUnits = Buffer.from(bytes.subarray(2, bytes.length - (bytes.length % 2)));
  if (isBigEndian) codeUnits.swap16();
  return codeUnits.toString('utf16le');
}
