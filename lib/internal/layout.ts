// Decides which file each object of an app is written to.

import { ApiObject, type App, Chart, DependencyGraph, Names, YamlOutputType } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { cached, type Data, digText, groupBy, sortedBy } from '../../src/base/data';
import { GENERATED } from '../../src/synth/output-folder';
import { writeYaml } from '../../src/yaml/write';
import { MANIFEST } from './manifest-object';
import type { Pass } from './pass';
import {
  FIXED_FILE,
  FOLDER,
  type Folder,
  OBJECT_DEFAULTS,
  PLACES_FILES,
  type PlacedFiles,
  type Placement,
  WORKLOAD_CHART,
} from './roles';

export type { Placement };

/** A Chart of the user's, with the name that cdk8s gives its file. */
interface NamedChart {
  readonly name: string;
  readonly objects: readonly ApiObject[];
}

/** The folder that an object is written to. The object that points a controller at a folder is outside that folder. */
function folderOf(object: ApiObject): Folder | undefined {
  const folder = FOLDER.nearest(object);
  if (folder?.construct.node.defaultChild !== object) return folder;
  return FOLDER.nearest(folder.construct.node.scope);
}

export function apiObjectsOf(pass: Pass): ApiObject[] {
  return pass.constructs().filter((construct): construct is ApiObject => ApiObject.isApiObject(construct));
}

const objectsByFolder = cached((pass: Pass) => {
  const objects = apiObjectsOf(pass).filter((object) => !FIXED_FILE.of(object) && !WORKLOAD_CHART.nearest(object));
  return groupBy(objects, folderOf);
});

function computeJson(pass: Pass, object: ApiObject): Data {
  const addDefaults = OBJECT_DEFAULTS.nearest(object);
  return addDefaults ? addDefaults(object, object.toJson(), pass) : object.toJson();
}

const jsonCache = cached((pass: Pass) => cached((object: ApiObject) => computeJson(pass, object)));

/** The JSON of any object, computed once in each pass. */
export function jsonOf(pass: Pass, object: ApiObject): Data {
  return MANIFEST.of(object)?.rendered(pass).value ?? jsonCache(pass)(object);
}

const yamlCache = cached((pass: Pass) => cached((object: ApiObject) => GENERATED + writeYaml(jsonOf(pass, object))));

/** The text of a file that has these objects. A workload's object may be in many files. */
export function fileTextOf(pass: Pass, objects: readonly ApiObject[]): string {
  if (objects.length === 1 && WORKLOAD_CHART.nearest(objects[0])) return yamlCache(pass)(objects[0]);
  return GENERATED + writeYaml(...objects.map((object) => jsonOf(pass, object)));
}

export function fileNameInFolder(object: ApiObject): string {
  const isShort = MANIFEST.of(object)?.options.hasShortFileName;
  const parts = isShort ? [object.name] : [object.kind.toLowerCase(), object.metadata.namespace, object.name];
  const stem = parts.filter(Boolean).join('.');
  return `${stem.replace(/[^\w.-]/g, '_')}.yaml`;
}

/** The objects in a folder, each with the name of its file. */
export function objectsIn(pass: Pass, folder: Folder): [string, ApiObject][] {
  const objects = objectsByFolder(pass).get(folder) ?? [];
  return objects.map((object) => [fileNameInFolder(object), object]);
}

/** The user's objects in cdk8s's order, then those of waves by name, so that reordering constructs changes no file. */
function inStableOrder(objects: readonly ApiObject[]): ApiObject[] {
  const fromUser = objects.filter((object) => !MANIFEST.of(object));
  const fromWaves = objects.filter((object) => MANIFEST.of(object));
  const sortKey = (object: ApiObject): string => [object.kind, object.metadata.namespace, object.name].join('\0');
  return [...fromUser, ...sortedBy(fromWaves, sortKey)];
}

/** Whether cdk8s's own rules decide the files of a construct. */
function followsStockLayout(construct: IConstruct): boolean {
  return (
    !FOLDER.nearest(construct) && !WORKLOAD_CHART.nearest(construct) && !FIXED_FILE.of(construct.node.defaultChild)
  );
}

function hasDependenciesOrIsNested(construct: IConstruct): boolean {
  if (construct.node.dependencies.length > 0) return true;
  return Chart.isChart(construct) && Chart.isChart(construct.node.scope);
}

function dependsOnChart(chart: Chart): boolean {
  return chart.node.dependencies.some((other) => Chart.isChart(other) && followsStockLayout(other));
}

/** Those of `objects` that are inside a Chart, in the order in which cdk8s writes them. */
export function inDependencyOrder(chart: Chart, objects: readonly ApiObject[]): ApiObject[] {
  const wanted = new Set<IConstruct>(objects);
  return new DependencyGraph(chart.node).topology().filter((construct) => wanted.has(construct)) as ApiObject[];
}

/** Groups objects by their Chart. As in cdk8s, Charts are numbered if any of them nest or depend on each other. */
function groupByChart(pass: Pass, objects: readonly ApiObject[]): NamedChart[] {
  if (objects.length === 0) return [];
  const objectsByChart = groupBy(objects, (object) => object.chart);
  const isOrdered = pass.constructs().some((item) => hasDependenciesOrIsNested(item) && followsStockLayout(item));
  if (!isOrdered) {
    return Array.from(objectsByChart, ([chart, members]) => ({
      name: Names.toDnsLabel(chart),
      objects: inStableOrder(members),
    }));
  }
  // This call makes cdk8s turn dependencies between constructs into dependencies between Charts and between objects.
  objects[0].chart.toJson();
  const charts = (pass.app as App).charts.filter(followsStockLayout);
  const isNumbered = charts.some(dependsOnChart);
  return charts.map((chart, index) => {
    const prefix = isNumbered ? `${String(index).padStart(4, '0')}-` : '';
    return {
      name: prefix + Names.toDnsLabel(chart),
      objects: inDependencyOrder(chart, objectsByChart.get(chart) ?? []),
    };
  });
}

/** Places the objects that are in no folder, as the app's `yamlOutputType` says. */
function placeChartObjects(pass: Pass): Placement[] {
  const { yamlOutputType, outputFileExtension: extension } = pass.app as App;
  const outsideFolders = objectsByFolder(pass).get(undefined) ?? [];
  const charts = groupByChart(pass, outsideFolders).filter(({ objects }) => objects.length > 0);
  if (charts.length === 0) return [];
  if (yamlOutputType === YamlOutputType.FILE_PER_APP) {
    return [{ file: `app${extension}`, objects: charts.flatMap(({ objects }) => objects) }];
  }
  if (yamlOutputType === YamlOutputType.FILE_PER_CHART) {
    return charts.map(({ name, objects }) => ({ file: name + extension, objects }));
  }
  return charts.flatMap(({ name, objects }) => {
    const folder = yamlOutputType === YamlOutputType.FILE_PER_RESOURCE ? '' : `${name}/`;
    return objects.map((object) => {
      const objectName = digText(jsonOf(pass, object), 'metadata', 'name');
      const stem = `${object.kind}.${objectName}`.replace(/[^\w.-]/g, '');
      return { file: folder + stem + extension, objects: [object] };
    });
  });
}

/** Places the objects that name their own file. Those of one construct share a file. */
function placeFixedObjects(pass: Pass): Placement[] {
  const written = pass.all(FIXED_FILE).filter(({ isOmitted }) => !isOmitted?.(pass));
  const byConstruct = groupBy(written, ({ object }) => object.node.scope);
  return Array.from(byConstruct.values(), (entries) => ({
    file: entries[0].file,
    objects: entries.map(({ object }) => object),
  }));
}

function placeFolderObjects(pass: Pass, folder: Folder): Placement[] {
  return objectsIn(pass, folder).map(([name, object]) => ({ file: `${folder.path}/${name}`, objects: [object] }));
}

export const placedFilesOf = cached((pass: Pass): PlacedFiles[] => pass.all(PLACES_FILES).map((place) => place(pass)));

export function layOut(pass: Pass): Placement[] {
  const inFolders = pass.all(FOLDER).flatMap((folder) => placeFolderObjects(pass, folder));
  const ofWorkloads = placedFilesOf(pass).flatMap(({ placements }) => placements);
  return [...placeChartObjects(pass), ...placeFixedObjects(pass), ...inFolders, ...ofWorkloads];
}
