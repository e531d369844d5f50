import type * as Semver from 'semver';
import { fail } from '../errors';
import { type Callable, type Functions, fn, SizedInteger, Struct, type Value } from '../values';

const semver = (): typeof Semver => require('semver');

/** Sprig accepts a leading v, and uses 0 for a missing minor or patch number. */
const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

function parse(text: string): Semver.SemVer {
  const [, major, minor = 0, patch = 0, prerelease, build] = VERSION.exec(text) ?? [];
  let normalized = `${Number(major)}.${Number(minor)}.${Number(patch)}`;
  if (prerelease) normalized += `-${prerelease}`;
  if (build) normalized += `+${build}`;
  return semver().parse(normalized) ?? fail(`${JSON.stringify(text)} is not a semantic version`);
}

function versionValue(original: string): Struct {
  const version = parse(original);
  const numberMethod = (value: number): Callable => fn('', () => new SizedInteger(BigInt(value), 'uint64'));
  const compare = (other: Value): number =>
    other instanceof Struct ? version.compare(parse(other.text)) : fail('expects a version');
  const incrementMethod = (release: Semver.ReleaseType): Callable =>
    fn('', () => {
      // Go always raises the major or minor number. For a pre-release, npm might only remove the suffix.
      const [withoutPrerelease] = version.version.split('-');
      const start = release === 'patch' ? version.version : withoutPrerelease;
      return versionValue(semver().inc(start, release) ?? '');
    });
  const text = version.version + (version.build.length > 0 ? `+${version.build.join('.')}` : '');
  const methods: Functions = {
    Major: numberMethod(version.major),
    Minor: numberMethod(version.minor),
    Patch: numberMethod(version.patch),
    Prerelease: fn('', () => version.prerelease.join('.')),
    Metadata: fn('', () => version.build.join('.')),
    Original: fn('', () => original),
    String: fn('', () => text),
    Compare: fn('any', (other) => BigInt(compare(other))),
    Equal: fn('any', (other) => compare(other) === 0),
    LessThan: fn('any', (other) => compare(other) < 0),
    LessThanEqual: fn('any', (other) => compare(other) <= 0),
    GreaterThan: fn('any', (other) => compare(other) > 0),
    GreaterThanEqual: fn('any', (other) => compare(other) >= 0),
    IncMajor: incrementMethod('major'),
    IncMinor: incrementMethod('minor'),
    IncPatch: incrementMethod('patch'),
  };
  return new Struct('*semver.Version', text, new Map(Object.entries(methods)));
}

const COMPARATOR = /^(!=|>=|=>|<=|=<|~>|[=<>~^])?v?([\dxX*]+(?:\.[\dxX*]+){0,2})(-[\dA-Za-z.-]+)?(?:\+[\dA-Za-z.-]+)?$/;

/** The operators that npm writes differently. npm has no `!=`, so that is tested as `=` and then negated. */
const NPM_OPERATORS: Record<string, string> = { '=>': '>=', '=<': '<=', '~>': '~', '!=': '=' };

interface Comparator {
  readonly operator: string;
  /** One to three numbers or wildcards, such as `1.2.x`. */
  readonly numbers: string;
  /** Includes its leading dash. */
  readonly prerelease?: string;
}

/** Parses one of the groups that `||` separates in `constraint`. A version must meet all comparators of a group. */
function parseGroup(group: string, constraint: string): Comparator[] {
  const withoutHyphenRanges = group.replace(/(\S+) +- +(\S+)/g, '>=$1 <=$2');
  const withAttachedOperators = withoutHyphenRanges.replace(/([=<>~^]) +/g, '$1');
  const words = withAttachedOperators.trim().split(/[\s,]+/);
  return words.map((word) => {
    const match = COMPARATOR.exec(word);
    if (!match) fail(`${JSON.stringify(constraint)} is not a version constraint`);
    const [, operator = '', numbers, prerelease] = match;
    return { operator, numbers, prerelease };
  });
}

function meetsComparator(version: Semver.SemVer, { operator, numbers, prerelease }: Comparator): boolean {
  let bound = numbers;
  if (prerelease) {
    // npm needs all three numbers before a pre-release.
    const [major, minor = '0', patch = '0'] = numbers.replace(/[xX*]/g, '0').split('.');
    bound = `${major}.${minor}.${patch}${prerelease}`;
  }
  const range = (NPM_OPERATORS[operator] ?? operator) + bound;
  const isInRange = semver().satisfies(version, range, { includePrerelease: true });
  return operator === '!=' ? !isInRange : isInRange;
}

/**
 * Unlike npm's ranges, Sprig's constraints may contain commas and `!=`.
 * Also, a group that names any pre-release can match the pre-releases of every version.
 */
function satisfies(constraint: string, version: Semver.SemVer): boolean {
  const groups = constraint.split('||').map((group) => parseGroup(group, constraint));
  const isPrerelease = version.prerelease.length > 0;
  return groups.some((group) => {
    if (isPrerelease && !group.some(({ prerelease }) => prerelease)) return false;
    return group.every((comparator) => meetsComparator(version, comparator));
  });
}

export const VERSIONS: Functions = {
  semver: fn('string', versionValue),
  semverCompare: fn('string string', (constraint, version) => satisfies(constraint, parse(version))),
};
