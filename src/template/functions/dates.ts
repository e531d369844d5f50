// Sprig's functions for times and durations. The controller's image runs in UTC, so that is the local zone.
import { durationText, parseDuration } from '../../base/duration';
import { fail, failAsUnknowable, withFallback } from '../errors';
import { formatTime, parseTime } from '../time-layout';
import { type Functions, fn, int64, integerOf, SizedInteger, Struct, type Value } from '../values';

const RFC_3339 = '2006-01-02T15:04:05.999999999Z07:00';
/** What Sprig's `toDate` returns for text that it cannot parse. */
const ZERO_TIME = '0001-01-01T00:00:00Z';

const unixSeconds = (date: Date): bigint => BigInt(Math.floor(date.getTime() / 1000));

function timeValue(date: Date): Struct {
  const methods: Functions = {
    Format: fn('string', (layout) => formatTime(date, layout)),
    Unix: fn('', () => int64(unixSeconds(date))),
    Year: fn('', () => BigInt(date.getUTCFullYear())),
    Day: fn('', () => BigInt(date.getUTCDate())),
    UTC: fn('', () => timeValue(date)),
  };
  return new Struct(
    'time.Time',
    formatTime(date, '2006-01-02 15:04:05.999999999 -0700 MST'),
    new Map(Object.entries(methods)),
    formatTime(date, RFC_3339),
  );
}

const isTime = (value: Value): value is Struct => value instanceof Struct && value.type === 'time.Time';
const timeOf = (value: Value): Date => (isTime(value) ? new Date(value.json) : fail('expects a time'));

/** Formats a time or a Unix time. For any other value, Sprig formats the present time. */
function dateText(layout: string, value: Value, zone = 'UTC'): string {
  const isUtc = zone === 'UTC' || zone === 'Local' || zone === '';
  if (!isUtc) failAsUnknowable('it formats a time outside UTC, which waves does not support');
  if (isTime(value)) return formatTime(timeOf(value), layout);
  const unixTime = integerOf(value);
  if (unixTime === undefined) failAsUnknowable('it formats the present time');
  return formatTime(new Date(1000 * Number(unixTime)), layout);
}

function addDuration(duration: string, value: Value): Struct {
  const start = timeOf(value);
  const seconds = parseDuration(duration);
  if (seconds === undefined) fail(`${JSON.stringify(duration)} is not a duration`);
  return timeValue(new Date(start.getTime() + 1000 * seconds));
}

/** Sprig's `duration` takes seconds, as an int64 or as text. Any other value is 0. */
function formatDuration(value: Value): string {
  if (value instanceof SizedInteger) return durationText(Number(value.value));
  const isWholeNumber = typeof value === 'string' && /^[-+]?\d+$/.test(value);
  return durationText(isWholeNumber ? Number(value) : 0);
}

const ROUNDING_UNITS = [
  { suffix: 'y', seconds: 31536000 },
  { suffix: 'mo', seconds: 2592000 },
  { suffix: 'd', seconds: 86400 },
  { suffix: 'h', seconds: 3600 },
  { suffix: 'm', seconds: 60 },
  { suffix: 's', seconds: 1 },
];

/** Sprig's `durationRound` takes a duration as text, or nanoseconds as an int64. Any other value is 0. */
function roundDuration(value: Value): string {
  if (isTime(value)) failAsUnknowable('it measures from the present time');
  let seconds = 0;
  if (typeof value === 'string') seconds = Math.abs(parseDuration(value) ?? 0);
  else if (value instanceof SizedInteger) seconds = Math.abs(Number(value.value) / 1e9);
  const unit = ROUNDING_UNITS.find((candidate) => seconds > candidate.seconds);
  return unit ? `${Math.floor(seconds / unit.seconds)}${unit.suffix}` : '0s';
}

/** Unlike `mustDateModify`, this ignores a duration that is not valid. */
const dateModify = fn('string any', (duration, value) =>
  parseDuration(duration) === undefined ? timeValue(timeOf(value)) : addDuration(duration, value),
);
const mustDateModify = fn('string any', addDuration);
const dateInZone = fn('string any string', dateText);

export const DATES: Functions = {
  date: fn('string any', (layout, value) => dateText(layout, value)),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: fn('any', (value) => dateText('2006-01-02', value)),
  htmlDateInZone: fn('any string', (value, zone) => dateText('2006-01-02', value, zone)),
  toDate: fn('string string', (layout, text) =>
    withFallback(() => timeValue(parseTime(layout, text)), timeValue(new Date(ZERO_TIME))),
  ),
  mustToDate: fn('string string', (layout, text) => timeValue(parseTime(layout, text))),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  unixEpoch: fn('any', (value) => String(unixSeconds(timeOf(value)))),
  duration: fn('any', formatDuration),
  durationRound: fn('any', roundDuration),
};
