import { durationText, parseDuration } from '../../base/duration';
import { fail, unknowable } from '../errors';
import { type Functions, fn, int64, integerOf, Sized, Struct, type Value } from '../values';
import { orElse } from './encoding';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
/** The pieces of Go's reference time, in which layouts are written. */
const PIECE =
  /(January|Jan|Monday|Mon|MST|2006|[Z-]07:?00|[Z-]07|\.0+(?!\d)|\.9+(?!\d)|_2(?!006)|0[1-6]|15|[1-5]|PM|pm)/;
const RFC_3339 = '2006-01-02T15:04:05.999999999Z07:00';

/** The controller's image runs in UTC, so that is the local zone here too. */
function format(date: Date, layout: string): string {
  const [month, day, hour, minute, second] = [
    date.getUTCMonth(),
    date.getUTCDate(),
    date.getUTCHours(),
    date.getUTCMinutes(),
    date.getUTCSeconds(),
  ];
  const numbers: Record<string, number> = {
    1: month + 1,
    2: day,
    3: hour % 12 || 12,
    4: minute,
    5: second,
    6: date.getUTCFullYear() % 100,
    15: hour,
    2006: date.getUTCFullYear(),
  };
  const words: Record<string, string> = {
    January: MONTHS[month],
    Monday: DAYS[date.getUTCDay()],
    MST: 'UTC',
    PM: hour < 12 ? 'AM' : 'PM',
    _2: String(day).padStart(2),
  };
  const piece = (name: string): string => {
    const fraction = String(date.getUTCMilliseconds())
      .padStart(3, '0')
      .padEnd(name.length - 1, '0')
      .slice(0, name.length - 1);
    if (name[0] === '.') return name[1] === '0' ? `.${fraction}` : `.${fraction}`.replace(/\.?0*$/, '');
    if (/^[Z-]/.test(name)) return name[0] === 'Z' ? 'Z' : name.replace('-07', '+00');
    if (/^\d/.test(name)) return String(numbers[Number(name)]).padStart(name.length, '0');
    return (
      words[name] ?? (name === 'pm' ? words.PM.toLowerCase() : words[name === 'Jan' ? 'January' : 'Monday'].slice(0, 3))
    );
  };
  return layout
    .split(PIECE)
    .map((part, index) => (index % 2 === 0 ? part : piece(part)))
    .join('');
}

function parse(layout: string, text: string): Date {
  const found: Record<string, number> = {};
  let rest = text;
  const take = (pattern: RegExp): string => {
    const [part] =
      pattern.exec(rest) ?? fail(`${JSON.stringify(text)} does not fit the layout ${JSON.stringify(layout)}`);
    rest = rest.slice(part.length);
    return part;
  };
  for (const [index, part] of layout.split(PIECE).entries()) {
    if (index % 2 === 0) take(rest.startsWith(part) ? new RegExp(`^.{${part.length}}`, 's') : /$./);
    else if (/^_?\d/.test(part))
      found[Number(part.replace('_', ''))] = Number(
        take(part === '2006' ? /^\d{4}/ : part[0] === '0' ? /^\d\d/ : /^ ?\d\d?/),
      );
    else if (/^[Z-]/.test(part)) {
      if (!/^(Z|[-+]00:?(00)?)$/.test(take(/^(Z|[-+]\d\d(:?\d\d)?)/)))
        unknowable('it reads a time that is not in UTC, which waves does not model');
    } else if (part[0] === '.') found.fraction = Number(take(/^(\.\d+)?/));
    else if (part.startsWith('Jan'))
      found[1] = 1 + MONTHS.map((name) => name.slice(0, 3)).indexOf(take(/^[A-Za-z]+/).slice(0, 3));
    else if (/^pm$/i.test(take(/^[A-Za-z]+/))) found.afternoon = 12;
  }
  take(/^$/);
  const hour = found[15] ?? ((found[3] ?? 0) % 12) + (found.afternoon ?? 0);
  const date = new Date(Date.UTC(2000, 0, 1, hour, found[4] ?? 0, found[5] ?? 0, 1000 * (found.fraction ?? 0)));
  date.setUTCFullYear(
    found[2006] ?? (found[6] === undefined ? 0 : found[6] + (found[6] < 69 ? 2000 : 1900)),
    (found[1] ?? 1) - 1,
    found[2] ?? 1,
  );
  return date.getUTCMonth() + 1 === (found[1] ?? 1) && hour < 24
    ? date
    : fail(`${JSON.stringify(text)} is no real date`);
}

const seconds = (date: Date): bigint => BigInt(Math.floor(date.getTime() / 1000));

function timeValue(date: Date): Struct {
  const methods: Functions = {
    Format: fn('string', (layout) => format(date, layout)),
    Unix: fn('', () => int64(seconds(date))),
    Year: fn('', () => BigInt(date.getUTCFullYear())),
    Day: fn('', () => BigInt(date.getUTCDate())),
    UTC: fn('', () => timeValue(date)),
  };
  return new Struct(
    'time.Time',
    format(date, '2006-01-02 15:04:05.999999999 -0700 MST'),
    new Map(Object.entries(methods)),
    format(date, RFC_3339),
  );
}

const isTime = (value: Value): value is Struct => value instanceof Struct && value.type === 'time.Time';
const timeOf = (value: Value): Date => (isTime(value) ? new Date(value.json) : fail('expects a time'));

/** Given anything but a time or an integer, Sprig formats the present. */
function dateText(layout: string, value: Value, zone = 'UTC'): string {
  if (!['UTC', 'Local', ''].includes(zone)) unknowable('it formats a time outside UTC, which waves does not model');
  return format(
    isTime(value)
      ? timeOf(value)
      : new Date(1000 * Number(integerOf(value) ?? unknowable('it formats the present time'))),
    layout,
  );
}

const modified = (change: string, value: Value): Struct =>
  timeValue(
    new Date(
      timeOf(value).getTime() + 1000 * (parseDuration(change) ?? fail(`${JSON.stringify(change)} is no duration`)),
    ),
  );
const ROUNDINGS: [number, string][] = [
  [31536000, 'y'],
  [2592000, 'mo'],
  [86400, 'd'],
  [3600, 'h'],
  [60, 'm'],
  [1, 's'],
];

function roundDuration(value: Value): string {
  if (isTime(value)) unknowable('it measures from the present time');
  const size = Math.abs(
    typeof value === 'string' ? (parseDuration(value) ?? 0) : value instanceof Sized ? Number(value.value) / 1e9 : 0,
  );
  const [unit, name] = ROUNDINGS.find(([length]) => size > length) ?? [Number.POSITIVE_INFINITY, 's'];
  return `${Math.floor(size / unit)}${name}`;
}

const dateModify = fn('string any', (change, value) =>
  parseDuration(change) === undefined ? timeValue(timeOf(value)) : modified(change, value),
);
const mustDateModify = fn('string any', modified);
const dateInZone = fn('string any string', dateText);

export const DATES: Functions = {
  date: fn('string any', (layout, value) => dateText(layout, value)),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: fn('any', (value) => dateText('2006-01-02', value)),
  htmlDateInZone: fn('any string', (value, zone) => dateText('2006-01-02', value, zone)),
  toDate: fn('string string', (layout, text) =>
    orElse(() => timeValue(parse(layout, text)), timeValue(new Date('0001-01-01T00:00:00Z'))),
  ),
  mustToDate: fn('string string', (layout, text) => timeValue(parse(layout, text))),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  unixEpoch: fn('any', (value) => String(seconds(timeOf(value)))),
  duration: fn('any', (value) =>
    durationText(
      value instanceof Sized
        ? Number(value.value)
        : typeof value === 'string' && /^[-+]?\d+$/.test(value)
          ? Number(value)
          : 0,
    ),
  ),
  durationRound: fn('any', roundDuration),
};
