import type * as Semver from 'semver';
import { fail } from '../errors';
import { type Callable, type Functions, fn, Sized, Struct, type Value } from '../values';

const semver = (): typeof Semver => require('semver');

/** Sprig takes a leading v, and fills in a missing minor or patch. */
const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

function parse(text: string): Semver.SemVer {
  const [, major, minor = 0, patch = 0, prerelease, build] = VERSION.exec(text) ?? [];
  const full = `${[major, minor, patch].map(Number).join('.')}${prerelease ? `-${prerelease}` : ''}${build ? `+${build}` : ''}`;
  return semver().parse(full) ?? fail(`${JSON.stringify(text)} is no semantic version`);
}

function versionValue(original: string): Struct {
  const version = parse(original);
  const part = (value: number): Callable => fn('', () => new Sized(BigInt(value), 'uint64'));
  const compare = (other: Value): number =>
    other instanceof Struct ? version.compare(parse(other.text)) : fail('expects a version');
  const bump = (release: Semver.ReleaseType): Callable =>
    fn('', () =>
      versionValue(semver().inc(release === 'patch' ? version.version : version.version.split('-')[0], release) ?? ''),
    );
  const text = version.version + (version.build.length > 0 ? `+${version.build.join('.')}` : '');
  const methods: Functions = {
    Major: part(version.major),
    Minor: part(version.minor),
    Patch: part(version.patch),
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
    IncMajor: bump('major'),
    IncMinor: bump('minor'),
    IncPatch: bump('patch'),
  };
  return new Struct('*semver.Version', text, new Map(Object.entries(methods)));
}

const COMPARATOR = /^(!=|>=|=>|<=|=<|~>|[=<>~^])?v?([\dxX*]+(?:\.[\dxX*]+){0,2})(-[\dA-Za-z.-]+)?(?:\+[\dA-Za-z.-]+)?$/;
const SPELLINGS: Record<string, string> = { '=>': '>=', '=<': '<=', '~>': '~', '!=': '=' };

/** Unlike npm's ranges these have commas and `!=`, and one pre-release in a group admits those of every version. */
function satisfies(constraint: string, version: Semver.SemVer): boolean {
  const groups = constraint.split('||').map((group) => {
    const words = group
      .replace(/(\S+) +- +(\S+)/g, '>=$1 <=$2')
      .replace(/([=<>~^]) +/g, '$1')
      .trim()
      .split(/[\s,]+/);
    return words.map((word) => COMPARATOR.exec(word) ?? fail(`${JSON.stringify(constraint)} is no version constraint`));
  });
  const holds = ([, operator = '', numbers, prerelease]: RegExpExecArray): boolean => {
    const padded = prerelease
      ? [...numbers.replace(/[xX*]/g, '0').split('.'), '0', '0'].slice(0, 3).join('.') + prerelease
      : numbers;
    return (
      semver().satisfies(version, (SPELLINGS[operator] ?? operator) + padded, { includePrerelease: true }) !==
      (operator === '!=')
    );
  };
  return groups.some(
    (group) => (version.prerelease.length === 0 || group.some((comparator) => comparator[3])) && group.every(holds),
  );
}

export const VERSIONS: Functions = {
  semver: fn('string', versionValue),
  semverCompare: fn('string string', (constraint, version) => satisfies(constraint, parse(version))),
};
