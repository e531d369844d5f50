// Cron lines of five fields, as the Go library robfig/cron reads them.

interface Field {
  readonly title: string;
  readonly least: number;
  readonly most: number;
  readonly names?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { title: 'minute', least: 0, most: 59 },
  { title: 'hour', least: 0, most: 23 },
  { title: 'day of the month', least: 1, most: 31 },
  { title: 'month', least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { title: 'day of the week', least: 0, most: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** The values of one item such as `1-5/2`, or undefined if it is not valid. */
function valuesOf(item: string, { least, most, names = [] }: Field): number[] | undefined {
  const [, from, to, step] = /^([*?]|\+?\w+)(?:-(\+?\w+))?(?:\/\+?(\d+))?$/.exec(item.toLowerCase()) ?? [];
  const numberOf = (text: string): number => {
    if (names.includes(text)) return names.indexOf(text) + least;
    return /^\+?\d+$/.test(text) ? Number(text) : Number.NaN;
  };
  if (from === undefined) return undefined;
  const isAll = from === '*' || from === '?';
  const first = isAll ? least : numberOf(from);
  const last = isAll || (step && !to) ? most : numberOf(to ?? from);
  const stride = Number(step ?? 1);
  if (!(least <= first && first <= last && last <= most && stride > 0)) return undefined;
  return Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, index) => first + index * stride);
}

/** The fault of a line that is well formed but never matches, such as one for the 30th of February. */
export const NEVER_COMES = 'names a date that never comes';

/** A line as the values of each field, or what is wrong with it. */
function parseCron(line: string): { values: number[][]; texts: string[] } | { fault: string } {
  const texts = line
    .replace(/^(CRON_)?TZ=\S+/, '')
    .trim()
    .split(/\s+/);
  if (texts.length !== FIELDS.length) return { fault: `needs ${FIELDS.length} fields, and has ${texts.length}` };
  const values: number[][] = [];
  for (const [index, field] of FIELDS.entries()) {
    const items = texts[index]
      .split(',')
      .filter(Boolean)
      .map((item) => valuesOf(item, field));
    if (items.includes(undefined))
      return { fault: `has "${texts[index]}" as its ${field.title}, which goes from ${field.least} to ${field.most}` };
    values.push(items.flatMap((item) => item ?? []));
  }
  return { values, texts };
}

/** If both kinds of day are restricted, either is enough. Otherwise both must match. */
const isEveryDay = (text: string): boolean => /^[*?](\/1)?$/.test(text);

/** What is wrong with a cron line, as the end of a sentence about it. */
export function cronFault(line: string): string | undefined {
  const parsed = parseCron(line);
  if ('fault' in parsed) return parsed.fault;
  const [, , days, months] = parsed.values;
  const exists = months.some((month) => days.some((day) => day <= DAYS_IN_MONTH[month - 1]));
  return isEveryDay(parsed.texts[4]) && !exists ? NEVER_COMES : undefined;
}

const MINUTE = 60_000;
const LONGEST_SEARCH = 366 * 24 * 60 * MINUTE;

/** The latest time that a line names, if that is less than `span` before `time`. Times are milliseconds in UTC. */
export function latestStart(line: string, time: number, span: number): number | undefined {
  const parsed = parseCron(line);
  if ('fault' in parsed) return undefined;
  const [minutes, hours, days, months, weekdays] = parsed.values;
  const needsBothDays = isEveryDay(parsed.texts[2]) || isEveryDay(parsed.texts[4]);
  const isNamed = (date: Date): boolean => {
    const matches = [days.includes(date.getUTCDate()), weekdays.includes(date.getUTCDay())];
    const isDay = needsBothDays ? !matches.includes(false) : matches.includes(true);
    const isTime = minutes.includes(date.getUTCMinutes()) && hours.includes(date.getUTCHours());
    return isDay && isTime && months.includes(date.getUTCMonth() + 1);
  };
  for (let start = time - (time % MINUTE); start > time - Math.min(span, LONGEST_SEARCH); start -= MINUTE)
    if (isNamed(new Date(start))) return start;
  return undefined;
}
