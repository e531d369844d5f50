import { type ApiObject, Chart } from 'cdk8s';
import { at } from '../../src/base/position';
import type { Problem } from '../../src/model/finding';
import type { Placement } from './layout';
import { MANIFEST } from './manifest-object';
import type { Pass } from './pass';
import { FIXED_FILE, WRONG_SCOPE } from './roles';

function wrongScopeProblem(object: ApiObject, file: string): Problem | undefined {
  if (FIXED_FILE.of(object)) return undefined;
  // The scope of a manifest object is the construct that it belongs to, so the search starts above that construct.
  const ownLevels = MANIFEST.of(object) ? 2 : 1;
  const scopes = object.node.scopes.slice(0, -ownLevels);
  const scope = WRONG_SCOPE.of(scopes.findLast((item) => Chart.isChart(item) || WRONG_SCOPE.of(item)));
  if (!scope) return undefined;
  return {
    rule: 'synth/invalid',
    severity: 'warning',
    site: at(scope.declaration),
    message: `the ${object.kind} ${object.name} is inside ${scope.declaration.subject}, which deploys only ${scope.deploysOnly}`,
    consequence: scope.consequence(file),
    fix: scope.fix,
  };
}

/**
 * Reports each object that was created inside a construct which does not deploy it. That is an error if the object's
 * file would replace the construct's own file. The result is the placements that have no such error.
 */
export function reportWrongScopes(pass: Pass, placements: readonly Placement[]): Placement[] {
  const fixedFiles = new Set(pass.all(FIXED_FILE).map(({ file }) => file));
  const remaining: Placement[] = [];
  for (const placement of placements) {
    const { file, objects } = placement;
    const problems = objects.flatMap((object) => wrongScopeProblem(object, file) ?? []);
    const replacesFile = problems.length > 0 && fixedFiles.has(file) && WRONG_SCOPE.of(objects[0].chart);
    for (const problem of problems) pass.report(replacesFile ? { ...problem, severity: 'error' } : problem);
    if (!replacesFile) remaining.push(placement);
  }
  return remaining;
}
