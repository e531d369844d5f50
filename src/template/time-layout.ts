// Formats and parses times with Go's layouts. A layout shows how one reference time would be written:
// Monday, January 2, 2006, at 15:04:05 MST. So `1` means the month, `2` the day, `15` the hour, and so on.
// The controller's image runs in UTC, so all times here are in UTC.
import { fail, failAsUnknowable } from './errors';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** The parts of the reference time. Splitting a layout by this gives literal text at the even indexes. */
const ELEMENT =
  /(January|Jan|Monday|Mon|MST|2006|[Z-]07:?00|[Z-]07|\.0+(?!\d)|\.9+(?!\d)|_2(?!006)|0[1-6]|15|[1-5]|PM|pm)/;

type NumberField = 'month' | 'day' | 'hour12' | 'minute' | 'second' | 'shortYear' | 'hour' | 'year';

/** What each number of the reference time means. */
const NUMBER_FIELDS: Record<number, NumberField> = {
  1: 'month',
  2: 'day',
  3: 'hour12',
  4: 'minute',
  5: 'second',
  6: 'shortYear',
  15: 'hour',
  2006: 'year',
};

function numbersOf(date: Date): Record<NumberField, number> {
  return {
    year: date.getUTCFullYear(),
    shortYear: date.getUTCFullYear() % 100,
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    hour12: date.getUTCHours() % 12 || 12,
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
  };
}

/** `.000` always prints all its digits, and `.999` leaves out trailing zeros. */
function formatFraction(date: Date, element: string): string {
  const digitCount = element.length - 1;
  const milliseconds = String(date.getUTCMilliseconds()).padStart(3, '0');
  const fraction = `.${milliseconds.padEnd(digitCount, '0').slice(0, digitCount)}`;
  return element[1] === '0' ? fraction : fraction.replace(/\.?0*$/, '');
}

function formatElement(date: Date, element: string): string {
  switch (element) {
    case 'January':
      return MONTHS[date.getUTCMonth()];
    case 'Jan':
      return MONTHS[date.getUTCMonth()].slice(0, 3);
    case 'Monday':
      return DAYS[date.getUTCDay()];
    case 'Mon':
      return DAYS[date.getUTCDay()].slice(0, 3);
    case 'MST':
      return 'UTC';
    case 'PM':
      return date.getUTCHours() < 12 ? 'AM' : 'PM';
    case 'pm':
      return date.getUTCHours() < 12 ? 'am' : 'pm';
    case '_2':
      return String(date.getUTCDate()).padStart(2);
  }
  if (element.startsWith('.')) return formatFraction(date, element);
  if (element.startsWith('Z')) return 'Z';
  if (element.startsWith('-')) return element.replace('-07', '+00');
  const field = NUMBER_FIELDS[Number(element)];
  return String(numbersOf(date)[field]).padStart(element.length, '0');
}

export function formatTime(date: Date, layout: string): string {
  const parts = layout.split(ELEMENT);
  return parts.map((part, index) => (index % 2 === 0 ? part : formatElement(date, part))).join('');
}

type ParsedFields = Partial<Record<NumberField | 'fraction', number>> & { isAfternoon?: boolean };

function digitsPattern(element: string): RegExp {
  if (element === '2006') return /^\d{4}/;
  return element.startsWith('0') ? /^\d\d/ : /^ ?\d\d?/;
}

function parseFields(layout: string, text: string): ParsedFields {
  const failToMatch = (): never => fail(`${JSON.stringify(text)} does not match the layout ${JSON.stringify(layout)}`);
  let rest = text;
  const take = (pattern: RegExp): string => {
    const [part] = pattern.exec(rest) ?? failToMatch();
    rest = rest.slice(part.length);
    return part;
  };

  const fields: ParsedFields = {};
  const parts = layout.split(ELEMENT);
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) {
      if (!rest.startsWith(part)) failToMatch();
      rest = rest.slice(part.length);
    } else if (/^_?\d/.test(part)) {
      const field = NUMBER_FIELDS[Number(part.replace('_', ''))];
      fields[field] = Number(take(digitsPattern(part)));
    } else if (/^[Z-]/.test(part)) {
      const zone = take(/^(Z|[-+]\d\d(:?\d\d)?)/);
      const isUtc = /^(Z|[-+]00:?(00)?)$/.test(zone);
      if (!isUtc) failAsUnknowable('it reads a time that is not in UTC, which waves does not support');
    } else if (part.startsWith('.')) {
      fields.fraction = Number(take(/^(\.\d+)?/));
    } else if (part.startsWith('Jan')) {
      const abbreviation = take(/^[A-Za-z]+/).slice(0, 3);
      fields.month = MONTHS.findIndex((name) => name.slice(0, 3) === abbreviation) + 1;
    } else {
      // This is a weekday, the name of a zone, AM or PM. Only PM changes the result.
      const word = take(/^[A-Za-z]+/);
      if (word.toLowerCase() === 'pm') fields.isAfternoon = true;
    }
  }
  if (rest !== '') failToMatch();
  return fields;
}

/** In Go, a year with two digits is between 1969 and 2068. */
function yearOf({ year, shortYear }: ParsedFields): number {
  if (year !== undefined) return year;
  if (shortYear === undefined) return 0;
  return shortYear < 69 ? 2000 + shortYear : 1900 + shortYear;
}

function hourOf({ hour, hour12 = 0, isAfternoon }: ParsedFields): number {
  if (hour !== undefined) return hour;
  return (hour12 % 12) + (isAfternoon ? 12 : 0);
}

export function parseTime(layout: string, text: string): Date {
  const fields = parseFields(layout, text);
  const { month = 1, day = 1, minute = 0, second = 0, fraction = 0 } = fields;
  const hour = hourOf(fields);
  // The year is set separately, because `Date.UTC` reads the years 0 to 99 as 1900 to 1999.
  const date = new Date(Date.UTC(2000, 0, 1, hour, minute, second, 1000 * fraction));
  date.setUTCFullYear(yearOf(fields), month - 1, day);
  // A day that the month does not have moves the date into another month.
  if (date.getUTCMonth() + 1 !== month || hour >= 24) fail(`${JSON.stringify(text)} is not a valid date`);
  return date;
}
