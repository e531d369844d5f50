import { ApiObject, type App, Chart, DependencyGraph, Names, YamlOutputType } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { append, cached, type Data, digText, groupBy, sortedBy } from '../../src/base/data';
import { SYNC_WAVE } from '../../src/engines/argocd/kinds';
import { ROOT } from '../argocd/graph';
import { MANIFEST } from './manifest-object';
import type { Pass } from './pass';
import { FOLDER, type Folder, HOME, PLACE } from './roles';

/** The folder that an object is written to. A root's own Application stands outside the folder that it syncs. */
function folderOf(object: ApiObject): Folder | undefined {
  const folder = FOLDER.nearest(object);
  return folder && folder.construct.node.defaultChild === object ? FOLDER.nearest(folder.construct.node.scope) : folder;
}

const apiObjects = cached((pass: Pass) =>
  pass.constructs().filter((construct): construct is ApiObject => ApiObject.isApiObject(construct)),
);

const byFolder = cached((pass: Pass) =>
  groupBy(
    apiObjects(pass).filter((object) => !PLACE.of(object)),
    folderOf,
  ),
);

/** The JSON of any object, computed once. */
const values = cached((pass: Pass) =>
  cached((object: ApiObject): Data => {
    const own = MANIFEST.of(object);
    if (own) return own.rendered(pass).value;
    const value = object.toJson();
    // Within one wave Argo CD applies custom kinds in any order, so a project needs an earlier one than its Applications.
    if (object.kind !== 'AppProject' || !ROOT.nearest(object) || !HOME.of(pass.app)) return value;
    return {
      ...value,
      metadata: { ...value.metadata, annotations: { [SYNC_WAVE]: '-1', ...value.metadata?.annotations } },
    };
  }),
);

export function jsonOf(pass: Pass, object: ApiObject): Data {
  return values(pass)(object);
}

/** The objects in a folder, by the names of their files. */
export function objectsIn(pass: Pass, folder: Folder): [string, ApiObject][] {
  return (byFolder(pass).get(folder) ?? []).map((object) => {
    const isChild = object.kind === 'Application' && MANIFEST.of(object);
    const parts = isChild ? [object.name] : [object.kind.toLowerCase(), object.metadata.namespace, object.name];
    return [
      `${parts
        .filter(Boolean)
        .join('.')
        .replace(/[^\w.-]/g, '_')}.yaml`,
      object,
    ];
  });
}

/** The user's own objects in cdk8s's order, then ours by name, so that reordering ours changes nothing. */
function inChartOrder(objects: readonly ApiObject[]): ApiObject[] {
  const ours = sortedBy(
    objects.filter((object) => MANIFEST.of(object)),
    (object) => [object.kind, object.metadata.namespace, object.name].join('\0'),
  );
  return [...objects.filter((object) => !MANIFEST.of(object)), ...ours];
}

/** The user's Charts with their objects. As in cdk8s, Charts that nest or depend on each other are numbered. */
function chartsOf(pass: Pass, loose: readonly ApiObject[]): [string, ApiObject[]][] {
  const charts = groupBy(loose, (object) => object.chart);
  const isUsers = (construct: IConstruct | undefined): boolean =>
    !FOLDER.nearest(construct) && !PLACE.of(construct?.node.defaultChild);
  const nests = (construct: IConstruct): boolean => Chart.isChart(construct) && Chart.isChart(construct.node.scope);
  const linked = pass
    .constructs()
    .filter((construct) => (construct.node.dependencies.length > 0 || nests(construct)) && isUsers(construct));
  if (linked.length === 0 || charts.size === 0)
    return [...charts].map(([chart, objects]) => [Names.toDnsLabel(chart), inChartOrder(objects)]);
  // Only this makes cdk8s spread dependencies between constructs over their Charts and objects.
  loose[0].chart.toJson();
  const all = (pass.app as App).charts.filter(isUsers);
  const numbered = all.some((chart) => chart.node.dependencies.some((other) => Chart.isChart(other) && isUsers(other)));
  return all.map((chart, index) => {
    const own = new Set<IConstruct>(charts.get(chart));
    const objects = new DependencyGraph(chart.node).topology().filter((construct) => own.has(construct)) as ApiObject[];
    return [`${numbered ? `${String(index).padStart(4, '0')}-` : ''}${Names.toDnsLabel(chart)}`, objects];
  });
}

/** Objects that are written to one file. Two entries with one file name are a collision. */
export interface Placement {
  readonly file: string;
  readonly objects: readonly ApiObject[];
}

function placeLoose(pass: Pass): Placement[] {
  const { yamlOutputType: type, outputFileExtension: extension } = pass.app as App;
  const charts = chartsOf(pass, byFolder(pass).get(undefined) ?? []).filter(([, objects]) => objects.length > 0);
  if (type === YamlOutputType.FILE_PER_APP)
    return charts.length > 0 ? [{ file: `app${extension}`, objects: charts.flatMap(([, objects]) => objects) }] : [];
  return charts.flatMap(([name, objects]): Placement[] => {
    if (type === YamlOutputType.FILE_PER_CHART) return [{ file: name + extension, objects }];
    const folder = type === YamlOutputType.FILE_PER_RESOURCE ? '' : `${name}/`;
    const stem = (object: ApiObject): string =>
      `${object.kind}.${digText(jsonOf(pass, object), 'metadata', 'name')}`.replace(/[^\w.-]/g, '');
    return objects.map((object) => ({ file: folder + stem(object) + extension, objects: [object] }));
  });
}

export function layOut(pass: Pass): Placement[] {
  const inFolders = pass
    .all(FOLDER)
    .flatMap((folder) =>
      objectsIn(pass, folder).map(([name, object]) => ({ file: `${folder.path}/${name}`, objects: [object] })),
    );
  const placed = new Map<IConstruct | undefined, { file: string; object: ApiObject }[]>();
  for (const place of pass.all(PLACE)) append(placed, place.object.node.scope, place);
  const own = [...placed.values()].map((places) => ({
    file: places[0].file,
    objects: places.map(({ object }) => object),
  }));
  return [...placeLoose(pass), ...own, ...inFolders];
}
