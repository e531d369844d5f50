import { isData, toList } from '../../src/base/data';
import type { Site } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { checkKeys } from '../../src/model/check-keys';
import type { DependencyFilter } from '../../src/model/dependency-selector';
import type { Complain } from '../../src/model/finding';
import { readSelector } from '../../src/model/read-selector';
import type { DependencySelector } from '../dependency';
import { BOOLEAN, mapWith } from './shapes';
import { typeWarning } from './type-mistakes';

/** One entry of `dependsOn`, and the call that added it. */
export interface DeclaredDependency {
  readonly target: unknown;
  readonly site: Site;
}

/** A `DependencySelector` that has been checked. */
export interface CheckedSelector extends DependencyFilter {
  readonly blockOnEmpty: boolean;
}

const SELECTOR_KEYS = ['labels', 'names', 'blockOnEmpty'];
const SELECTOR_SHAPE = mapWith({ blockOnEmpty: BOOLEAN });

/** Reports an entry of `dependsOn` that is not a selector, and not a construct that `owner` can wait for. */
function reportInvalidDependency({ target, site }: DeclaredDependency, owner: string, report: Complain): void {
  if (isData(target) && 'node' in target) {
    report({
      rule: 'graph/unordered',
      site,
      message: `${owner} depends on ${target}, which its controller cannot wait for`,
      fix: 'an Application can depend on Applications, and a bundle on bundles',
    });
    return;
  }
  report({
    rule: 'graph/missing',
    site,
    message: `${owner} depends on ${quote(target)}, which is not a construct or a selector`,
    fix: "pass a construct, { names: ['a-name'] } or { labels: { key: 'value' } }",
  });
}

function isSelector(target: unknown): target is DependencySelector {
  if (!isData(target) || 'node' in target) return false;
  return target.labels !== undefined || target.names !== undefined;
}

/** Reads an entry of `dependsOn` as a selector. If it is not a valid one, this reports why and returns undefined. */
export function readDependencySelector(
  dependency: DeclaredDependency,
  owner: string,
  report: Complain,
  extraKeys: readonly string[] = [],
): CheckedSelector | undefined {
  const { target, site } = dependency;
  if (!isSelector(target)) {
    reportInvalidDependency(dependency, owner, report);
    return undefined;
  }
  let isValid = true;
  const reportInvalid: Complain = (problem) => {
    isValid = false;
    report(problem);
  };
  const subject = `a dependency of ${owner}`;
  const names = target.names ? toList(target.names) : undefined;
  for (const mistake of SELECTOR_SHAPE(target, [])) {
    if (!mistake.isQuiet) report(typeWarning(mistake, subject, site));
  }
  checkKeys(target, [...SELECTOR_KEYS, ...extraKeys], subject, site, reportInvalid);
  const requirements = readSelector(target.labels, subject, site, reportInvalid);
  if (!isValid) return undefined;
  return { requirements, names: names?.map(String), blockOnEmpty: Boolean(target.blockOnEmpty) };
}
