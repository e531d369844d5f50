import type { RE2JS } from 're2js';
import { remember } from '../../base/data';
import { spend, spendText } from '../meter';
import { type Functions, fn, nilList, strings } from '../values';
import { mustTwins } from './collections';
import { orElse } from './encoding';

const compiled = new Map<string, RE2JS>();

interface Match {
  readonly start: number;
  readonly end: number;
  readonly group: (name: string) => string;
}

/** Successive matches. As in Go, an empty match right after another one does not count. */
function* matches(pattern: string, text: string): Generator<Match> {
  const regex = remember(compiled, pattern, (): RE2JS => {
    spend(1000 + 10 * pattern.length);
    return require('re2js').RE2JS.compile(pattern);
  });
  const matcher = regex.matcher(text);
  spend((text.length * matcher.programSize()) / 16);
  const group = (name: string): string => {
    const index = /^\d+$/.test(name)
      ? Number(name)
      : Object.hasOwn(regex.namedGroups(), name)
        ? regex.namedGroups()[name]
        : undefined;
    return (index !== undefined && index <= regex.groupCount() && matcher.group(index)) || '';
  };
  for (let last = -1; matcher.find(); last = matcher.end()) {
    spend(10);
    if (matcher.end() > matcher.start() || matcher.start() !== last)
      yield { start: matcher.start(), end: matcher.end(), group };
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
function expand(template: string, { group }: Match): string {
  return template.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (whole, braced, bare) =>
    whole === '$$' ? '$' : group(braced ?? bare),
  );
}

function split(pattern: string, text: string, most: number): string[] {
  const found = [...matches(pattern, text)];
  if (pattern !== '' && text === '') return [''];
  const parts: string[] = [];
  let [from, lastStart] = [0, 0];
  for (const { start, end } of found) {
    if (most > 0 && parts.length >= most - 1) break;
    if (end !== 0) parts.push(text.slice(from, start));
    [from, lastStart] = [end, start];
  }
  return lastStart === text.length ? parts : [...parts, text.slice(from)];
}

const isMatch = (pattern: string, text: string): boolean => !matches(pattern, text).next().done;

const WITH_TWINS: Functions = {
  regexFind: fn('string string', (pattern, text) => matches(pattern, text).next().value?.group('0') ?? ''),
  regexFindAll: fn('string string int', (pattern, text, most) => {
    const found = Array.from(matches(pattern, text), ({ start, end }) => text.slice(start, end)).slice(
      0,
      most < 0 ? undefined : most,
    );
    return found.length > 0 ? strings(found) : nilList('[]string');
  }),
  regexReplaceAll: fn('string string string', (pattern, text, template) =>
    replace(pattern, text, (match) => expand(template, match)),
  ),
  regexReplaceAllLiteral: fn('string string string', (pattern, text, literal) => replace(pattern, text, () => literal)),
  regexSplit: fn('string string int', (pattern, text, most) =>
    most === 0 ? nilList('[]string') : strings(split(pattern, text, most)),
  ),
};

export const REGEX: Functions = {
  ...WITH_TWINS,
  ...mustTwins(WITH_TWINS),
  regexMatch: fn('string string', (pattern, text) => orElse(() => isMatch(pattern, text), false)),
  mustRegexMatch: fn('string string', isMatch),
  regexQuoteMeta: fn('string', (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
};
