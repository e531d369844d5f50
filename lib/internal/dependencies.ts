import { isData, toList } from '../../src/base/data';
import type { Site } from '../../src/base/position';
import { quote } from '../../src/base/text';
import type { DependencyFilter } from '../../src/model/dependency-selector';
import type { Complain } from '../../src/model/finding';
import { checkKeys, readSelector } from '../../src/model/strategy';
import type { DependencySelector } from '../dependency';

/** One entry of `dependsOn`, and the call that added it. */
export interface Declared {
  readonly target: unknown;
  readonly site: Site;
}

/** The pick that an entry stands for, if it is a sound selector. `also` names further keys that it may have. */
export function readPick(
  { target, site }: Declared,
  owner: string,
  complain: Complain,
  also: readonly string[] = [],
): DependencyFilter | undefined {
  const { labels, names } = (isData(target) ? target : {}) as DependencySelector;
  const isConstruct = isData(target) && 'node' in target;
  if (isConstruct || (labels === undefined && names === undefined)) {
    complain({
      rule: isConstruct ? 'graph/unordered' : 'graph/missing',
      site,
      message: `${owner} depends on ${isConstruct ? `${target}, which its controller cannot wait for` : `${quote(target)}, which is no construct or selector`}`,
      fix: isConstruct
        ? 'an Application can depend on Applications, and a bundle on bundles'
        : "pass a construct, { names: ['a-name'] } or { labels: { key: 'value' } }",
    });
    return undefined;
  }
  let sound = true;
  const report: Complain = (problem) => {
    sound = false;
    complain(problem);
  };
  checkKeys(target as object, ['labels', 'names', 'blockOnEmpty', ...also], `a dependency of ${owner}`, site, report);
  const pick = {
    requirements: readSelector(labels, `a dependency of ${owner}`, site, report),
    names: names && toList(names).map(String),
  };
  return sound ? pick : undefined;
}
