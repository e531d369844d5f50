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

/** What is wrong with a cron line, as the end of a sentence about it. */
export function cronFault(line: string): string | undefined {
  const texts = line
    .replace(/^(CRON_)?TZ=\S+/, '')
    .trim()
    .split(/\s+/);
  if (texts.length !== FIELDS.length) return `needs ${FIELDS.length} fields, and has ${texts.length}`;
  const values: number[][] = [];
  for (const [index, field] of FIELDS.entries()) {
    const items = texts[index]
      .split(',')
      .filter(Boolean)
      .map((item) => valuesOf(item, field));
    if (items.includes(undefined))
      return `has "${texts[index]}" as its ${field.title}, which goes from ${field.least} to ${field.most}`;
    values.push(items.flatMap((item) => item ?? []));
  }
  const [, , days, months] = values;
  // If both kinds of day are restricted, either is enough.
  const needsDayOfMonth = /^[*?](\/1)?$/.test(texts[4]);
  const exists = months.some((month) => days.some((day) => day <= DAYS_IN_MONTH[month - 1]));
  return needsDayOfMonth && !exists ? NEVER_COMES : undefined;
}
