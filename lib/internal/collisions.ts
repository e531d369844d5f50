import type { ApiObject } from 'cdk8s';
import { digText } from '../../src/core/data';
import { at, type Source } from '../../src/core/position';
import { quote } from '../../src/core/text';
import { parentPath } from '../../src/core/tree';
import { jsonOf, type Placement } from './layout';
import { MANIFEST } from './manifest-object';
import type { Pass } from './pass';
import { FOLDER, HOME } from './roles';

/** The nearest call that we know of: the user's own ApiObjects record none. */
function declarationOf(object: ApiObject): Source | undefined {
  return (MANIFEST.of(object) ?? FOLDER.nearest(object) ?? HOME.nearest(object))?.declaration;
}

/** Reports objects, files and folders that share a name. Each pair of constructs is reported once. */
export function reportCollisions(pass: Pass, placements: readonly Placement[]): void {
  const claims = new Map<string, { source: Source | undefined; path: string }>();
  const reported = new Set<string>();
  const claim = (what: string, source: Source | undefined, path: string): void => {
    // Paths that differ in case alone are one file on macOS and Windows.
    const first = claims.get(what.toLowerCase());
    if (!first) claims.set(what.toLowerCase(), { source, path });
    if (!first || !source || [...reported].some((other) => `${path}/`.startsWith(other))) return;
    reported.add(`${path}/`);
    const related = first.source && first.source !== source ? [{ site: at(first.source), note: 'the first' }] : [];
    pass.complain({
      rule: 'synth/collision',
      site: at(source),
      message: `${first.path} and ${path} both give ${what}`,
      about: what,
      related,
    });
  };
  const pathOf = (object: ApiObject): string => object.node.path.replace(/\/Resource$/, '');
  for (const object of pass.all(MANIFEST)) {
    const { metadata, name } = jsonOf(pass, object);
    const namespace = digText(metadata, 'namespace') ?? object.metadata.namespace;
    claim(
      `the ${object.kind} ${quote(digText(metadata, 'name') ?? name)}${namespace ? ` in ${namespace}` : ''}`,
      object.declaration,
      pathOf(object),
    );
  }
  const folders = pass.all(FOLDER);
  for (const { path, declaration, construct } of folders) claim(`the folder ${path}`, declaration, construct.node.path);
  for (const { file, objects } of placements) {
    claim(`the file ${file}`, declarationOf(objects[0]), pathOf(objects[0]));
    // A Chart's own folder must not be one that a root or a GitRepo deploys.
    const folder = `the folder ${parentPath(file)}`;
    if (!FOLDER.nearest(objects[0]) && claims.has(folder))
      claim(folder, declarationOf(objects[0]), objects[0].chart.node.path);
  }
}
