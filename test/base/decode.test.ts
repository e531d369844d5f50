import { expect, test } from 'vitest';
import { decodeText } from '../../src/base/decode';

test.each([
  ['an empty file', '', ''],
  ['UTF-8', '61 c3a9 f09f9880', 'aé😀'],
  ['UTF-8 with a byte order mark', 'efbbbf 61', 'a'],
  ['UTF-16 LE', 'fffe 6100 3dd8 00de', 'a😀'],
  ['UTF-16 BE', 'feff 0061 d83d de00', 'a😀'],
  ['UTF-16 without a mark as UTF-8', '6100', 'a\0'],
  ['invalid UTF-8 with replacement characters', '61 ff 62 c3', 'a\ufffdb\ufffd'],
  ['UTF-16 LE without its odd last byte', 'fffe 6100 62', 'a'],
  ['UTF-16 BE without its odd last byte', 'feff 0061 00', 'a'],
  ['an unpaired surrogate as it is', 'fffe 3dd8 6100', '\ud83da'],
  ['a second UTF-8 mark as text', 'efbbbf efbbbf 61', '\ufeffa'],
  ['a second UTF-16 mark as text', 'feff feff 0061', '\ufeffa'],
])('decodes %s', (_, hex, text) => {
  const digits = hex.replaceAll(' ', '');
  const bytes = Buffer.from(digits, 'hex');
  expect(decodeText(bytes)).toBe(text);
  expect(bytes.toString('hex'), 'the input is unchanged').toBe(digits);
});
