import type { RE2JS } from 're2js';
import { remember } from '../../base/data';
import { withFallback } from '../errors';
import { spend, spendText } from '../meter';
import { type Functions, fn, type List, nilList, stringList } from '../values';
import { mustVariants } from './variants';

const compiled = new Map<string, RE2JS>();

interface Match {
  readonly start: number;
  readonly end: number;
  /** The text of a group, by its number or its name. It is empty if there is no such group. */
  readonly group: (name: string) => string;
}

function groupIndex(regex: RE2JS, name: string): number | undefined {
  if (/^\d+$/.test(name)) return Number(name) <= regex.groupCount() ? Number(name) : undefined;
  const namedGroups = regex.namedGroups();
  return Object.hasOwn(namedGroups, name) ? namedGroups[name] : undefined;
}

/** The matches in order. As in Go, an empty match directly after another match is skipped. */
function* matches(pattern: string, text: string): Generator<Match> {
  const regex = remember(compiled, pattern, (): RE2JS => {
    spend(1000 + 10 * pattern.length);
    return require('re2js').RE2JS.compile(pattern);
  });
  const matcher = regex.matcher(text);
  spend((text.length * matcher.programSize()) / 16);
  const group = (name: string): string => {
    const index = groupIndex(regex, name);
    if (index === undefined) return '';
    return matcher.group(index) ?? '';
  };
  let previousEnd = -1;
  while (matcher.find()) {
    spend(10);
    const start = matcher.start();
    const end = matcher.end();
    if (end > start || start !== previousEnd) yield { start, end, group };
    previousEnd = end;
  }
}

function replace(pattern: string, text: string, replacement: (match: Match) => string): string {
  let result = '';
  let from = 0;
  for (const match of matches(pattern, text)) {
    const part = text.slice(from, match.start) + replacement(match);
    spendText(part.length);
    result += part;
    from = match.end;
  }
  return result + text.slice(from);
}

/** `$name` takes as many letters, digits and underscores as it can, so `$1_` names the group "1_". */
function expandGroups(template: string, { group }: Match): string {
  return template.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (whole, braced, bare) =>
    whole === '$$' ? '$' : group(braced ?? bare),
  );
}

function split(pattern: string, text: string, limit: number): string[] {
  const found = [...matches(pattern, text)];
  if (pattern !== '' && text === '') return [''];
  const parts: string[] = [];
  let from = 0;
  let lastStart = 0;
  for (const { start, end } of found) {
    if (limit > 0 && parts.length >= limit - 1) break;
    if (end !== 0) parts.push(text.slice(from, start));
    from = end;
    lastStart = start;
  }
  return lastStart === text.length ? parts : [...parts, text.slice(from)];
}

function findAll(pattern: string, text: string, limit: number): List {
  const all = Array.from(matches(pattern, text), ({ start, end }) => text.slice(start, end));
  const found = limit < 0 ? all : all.slice(0, limit);
  return found.length > 0 ? stringList(found) : nilList('[]string');
}

const isMatch = (pattern: string, text: string): boolean => !matches(pattern, text).next().done;

const WITH_MUST_VARIANT: Functions = {
  regexFind: fn('string string', (pattern, text) => matches(pattern, text).next().value?.group('0') ?? ''),
  regexFindAll: fn('string string int', findAll),
  regexReplaceAll: fn('string string string', (pattern, text, template) =>
    replace(pattern, text, (match) => expandGroups(template, match)),
  ),
  regexReplaceAllLiteral: fn('string string string', (pattern, text, literal) => replace(pattern, text, () => literal)),
  regexSplit: fn('string string int', (pattern, text, limit) =>
    limit === 0 ? nilList('[]string') : stringList(split(pattern, text, limit)),
  ),
};

export const REGEX: Functions = {
  ...WITH_MUST_VARIANT,
  ...mustVariants(WITH_MUST_VARIANT),
  regexMatch: fn('string string', (pattern, text) => withFallback(() => isMatch(pattern, text), false)),
  mustRegexMatch: fn('string string', isMatch),
  regexQuoteMeta: fn('string', (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
};
