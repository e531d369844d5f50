import { expect, test } from 'vitest';
import { annotations } from '../../src/output/github';

test('writes info as a notice, and encodes the characters that would end a property or the message', () => {
  const position = { file: 'a,b:c.yaml', line: 3, column: 7 };
  const texts = { message: '100% of a, b', consequence: 'It waits.', fix: 'lower it' };
  expect(annotations([{ ...position, ...texts, rule: 'fleet/limit', severity: 'info', subject: 'web' }])).toBe(
    '::notice file=a%2Cb%3Ac.yaml,line=3,col=7,title=fleet/limit::100%25 of a, b%0AIt waits.%0AFix: lower it\n',
  );
});
