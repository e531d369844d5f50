import type { ApiObject } from 'cdk8s';
import { digText } from '../../src/base/data';
import { at, type Source } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { parentPath } from '../../src/base/tree';
import { ROLLOUT } from '../../src/engines/rollouts/kinds';
import type { Problem } from '../../src/model/finding';
import { FLEET_REPO } from '../fleet/graph';
import { jsonOf, type Placement } from './layout';
import { MANIFEST } from './manifest-object';
import { misplacementOf } from './misplaced';
import type { Pass } from './pass';
import { FOLDER, HOME, PLACE } from './roles';

/** The nearest call that we know of: the user's own ApiObjects record none. */
function declarationOf(object: ApiObject): Source | undefined {
  return (MANIFEST.of(object) ?? FOLDER.nearest(object) ?? HOME.nearest(object))?.declaration;
}

const pathOf = (object: ApiObject): string => object.node.path.replace(/\/Resource$/, '');

interface Claimant {
  readonly source: Source | undefined;
  /** Of its construct. */
  readonly path: string;
  /** For a workload, its Chart. Two Charts may go to different clusters. */
  readonly chart?: object;
}

const MAY_BE_APART: Partial<Problem> = {
  severity: 'warning',
  consequence: 'If both Charts are applied to one cluster, one replaces the other.',
  fix: "give one of them another `name`. If they go to different clusters, give one `suppress: { 'synth/collision': 'the reason' }`",
};

/** Reports objects that are created in the wrong place, and returns the placements that are not already refused. */
function withoutMisplaced(pass: Pass, placements: readonly Placement[]): Placement[] {
  const reserved = new Set(pass.all(PLACE).map(({ file }) => file));
  return placements.filter(({ file, objects }) => {
    const problems = objects.flatMap((object) => misplacementOf(object, file) ?? []);
    const displacesGitRepo = problems.length > 0 && reserved.has(file) && FLEET_REPO.of(objects[0].chart);
    for (const problem of problems) pass.complain(displacesGitRepo ? { ...problem, severity: 'error' } : problem);
    return !displacesGitRepo;
  });
}

/** Reports objects, files and folders that share a name. Each pair of constructs is reported once. */
export function reportCollisions(pass: Pass, placements: readonly Placement[]): void {
  const claims = new Map<string, Claimant[]>();
  const reported = new Set<string>();
  const claim = (what: string, claimant: Claimant): void => {
    const { source, path, chart } = claimant;
    // Paths that differ in case alone are one file on macOS and Windows.
    const earlier = claims.get(what.toLowerCase()) ?? [];
    claims.set(what.toLowerCase(), [...earlier, claimant]);
    const first = earlier.find((other) => other.chart === chart) ?? earlier[0];
    if (!first || !source || [...reported].some((other) => `${path}/`.startsWith(other))) return;
    if (first.chart === chart) reported.add(`${path}/`);
    const related = first.source && first.source !== source ? [{ site: at(first.source), note: 'the first' }] : [];
    pass.complain({
      rule: 'synth/collision',
      site: at(source),
      message: `${first.path} and ${path} both give ${what}`,
      about: what,
      related,
      ...(first.chart !== chart && MAY_BE_APART),
    });
  };
  for (const object of pass.all(MANIFEST)) {
    const { metadata, name } = jsonOf(pass, object);
    const namespace = digText(metadata, 'namespace') ?? object.metadata.namespace;
    claim(`the ${object.kind} ${quote(digText(metadata, 'name') ?? name)}${namespace ? ` in ${namespace}` : ''}`, {
      source: object.declaration,
      path: pathOf(object),
      chart: object.kind === ROLLOUT.name ? object.chart : undefined,
    });
  }
  for (const { path, declaration, construct } of pass.all(FOLDER))
    claim(`the folder ${path}`, { source: declaration, path: construct.node.path });
  for (const { file, objects } of withoutMisplaced(pass, placements)) {
    const source = declarationOf(objects[0]);
    claim(`the file ${file}`, { source, path: pathOf(objects[0]) });
    // A Chart's own folder must not be one that a root or a GitRepo deploys.
    const folder = `the folder ${parentPath(file)}`;
    if (!FOLDER.nearest(objects[0]) && claims.has(folder)) claim(folder, { source, path: objects[0].chart.node.path });
  }
}
