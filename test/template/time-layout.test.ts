import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTime, parseTime } from '../../src/template/time-layout';
import { checkProperty } from '../support/properties';

test.each([
  ['2006-01-02T15:04:05Z07:00', '2024-03-01T13:04:09Z'],
  ['Monday, January 2', 'Friday, March 1'],
  ['Mon Jan _2 06 3:04PM MST', 'Fri Mar  1 24 1:04PM UTC'],
])('formats a time as %s', (layout, text) => {
  expect(formatTime(new Date('2024-03-01T13:04:09Z'), layout)).toBe(text);
});

test.each(['2006-01-02T15:04:05Z07:00', 'Jan 2 2006 15:04:05'])(
  'parseTime reads what formatTime writes as %s',
  (layout) => {
    checkProperty(fc.integer({ min: 0, max: 4e9 }), (seconds) => {
      const date = new Date(seconds * 1000);
      expect(parseTime(layout, formatTime(date, layout))).toEqual(date);
    });
  },
);

test('parseTime rejects a text that does not match the layout', () => {
  expect(() => parseTime('2006-01-02', '01/03/2024')).toThrow('does not match the layout');
});
