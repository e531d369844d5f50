// Does what `helm dependency build` does, from this repository and the cache.
import type * as Semver from 'semver';
import { dig, digList, digText } from '../../base/data';
import { decodeText } from '../../base/decode';
import type { Site } from '../../base/position';
import { quote } from '../../base/text';
import { childPath, hasFile, isWithin, joinPath } from '../../base/tree';
import { type Checkout, type Fetched, lineIn, valueIn } from '../../model/checkout';
import { stopAsUnknown, stopWith, whyNotFetched } from '../../model/rendering';
import { parseFirst } from '../../yaml/read';
import { type ChartFiles, chartFilesIn, PACKAGED, withSubchartsUnpacked } from './chart-files';
import { isStaleLock } from './lock';

/** Where a chart is. `site` is the place in this repository that names it. */
export interface ChartSource {
  readonly checkout: Checkout;
  readonly folder: string;
  readonly fetched: Fetched;
  readonly site: Site;
  /** The controller leaves out a dependency that is not stored in `charts/`, which the helm program cannot do. */
  readonly skipsDependencies?: boolean;
}

export interface WithDependencies {
  readonly files: ChartFiles;
  /** The folder in the checkout of each subchart that has one, by its name and by its alias. */
  readonly subcharts: ReadonlyMap<string, string>;
}

interface Dependency {
  readonly name: string;
  readonly alias?: string;
  readonly repository: string;
  /** The version in the lock file, or else the one that the chart asks for. */
  readonly version: string;
  readonly siteOf: (field: string) => Site;
}

function dataIn(files: ChartFiles, file: string): unknown {
  const content = files.get(file);
  return content && parseFirst(decodeText(content)).value;
}

function dependenciesOf({ checkout, folder, site }: ChartSource, files: ChartFiles): Dependency[] {
  const [file, lockFile] = dig(dataIn(files, 'requirements.yaml'), 'dependencies')
    ? ['requirements.yaml', 'requirements.lock']
    : ['Chart.yaml', 'Chart.lock'];
  const locked = digList(dataIn(files, lockFile), 'dependencies');
  return digList(dataIn(files, file), 'dependencies').map((entry, index) => {
    const name = digText(entry, 'name') ?? '';
    const lock = digText(locked[index], 'name') === name ? locked[index] : undefined;
    return {
      name,
      alias: digText(entry, 'alias'),
      repository: digText(entry, 'repository') ?? '',
      version: String(dig(lock, 'version') ?? dig(entry, 'version') ?? ''),
      siteOf: (field) => valueIn(checkout, childPath(folder, file), 'dependencies', index, field) ?? site,
    };
  });
}

/** The name of each chart under `charts/`, by its folder. */
function storedSubcharts(files: ChartFiles): Map<string, string> {
  const charts = [...files.keys()].filter((path) => /^charts\/[^_./][^/]*\/Chart\.yaml$/.test(path));
  return new Map(charts.map((path) => [path.split('/', 2).join('/'), digText(dataIn(files, path), 'name') ?? '']));
}

function rejectOtherVersion({ name, version, siteOf }: Dependency, files: ChartFiles): void {
  const { satisfies, valid, validRange }: typeof Semver = require('semver');
  const actual = valid(digText(dataIn(files, 'Chart.yaml'), 'version'));
  const range = validRange(version.replaceAll(',', ' '));
  if (!actual || !range || satisfies(actual, range, { includePrerelease: true })) return;
  stopWith({
    rule: 'render/failed',
    site: siteOf('version'),
    message: `the chart needs ${name} ${version}, and the folder of that chart has version ${actual}`,
    fix: 'correct the version, and run `helm dependency update` if there is a Chart.lock',
  });
}

function localFolderOf({ checkout, folder }: ChartSource, { repository, siteOf }: Dependency): string {
  const written = repository.slice('file://'.length);
  const path = joinPath(folder, written);
  const site = siteOf('repository');
  if (written.startsWith('/') || isWithin(path, '..'))
    stopWith({
      rule: 'render/invalid',
      site,
      message: `the dependency ${quote(repository)} is outside the repository`,
    });
  if (!hasFile(checkout.tree, path, 'Chart.yaml'))
    stopWith({ rule: 'render/missing', site, message: `there is no chart at ${quote(repository)}` });
  return path;
}

function remoteFilesOf({ fetched }: ChartSource, { name, repository, version }: Dependency): ChartFiles | undefined {
  const checkout = fetched({ type: 'chart', url: repository, chart: name, version });
  return checkout && chartFilesIn(checkout.tree, '');
}

/** As Argo CD does, this builds the dependencies only if one of them is missing from `charts/`. */
export function withDependencies(source: ChartSource, own: ChartFiles): WithDependencies {
  const { checkout, folder, site } = source;
  const unpacked = withSubchartsUnpacked(own);
  const dependencies = dependenciesOf(source, own);
  const stored = storedSubcharts(unpacked);
  const subcharts = new Map<string, string>();
  const noteFolder = (name: string, path: string): void => {
    subcharts.set(name, path);
    for (const { alias } of dependencies.filter((other) => other.name === name)) if (alias) subcharts.set(alias, path);
  };
  for (const [path, name] of stored) if (!path.endsWith(PACKAGED)) noteFolder(name, childPath(folder, path));
  const storedNames = new Set(stored.values());
  if (dependencies.every(({ name }) => storedNames.has(name))) return { files: unpacked, subcharts };
  if (source.skipsDependencies)
    stopAsUnknown({
      reason: 'a dependency of the chart is missing from `charts/`, and updates of dependencies are turned off',
      remedy: 'run `helm dependency build`, and commit `charts/`',
    });

  if (own.has('Chart.lock') && isStaleLock(dataIn(own, 'Chart.yaml'), dataIn(own, 'Chart.lock')))
    stopWith({
      rule: 'render/failed',
      site: lineIn(checkout, childPath(folder, 'Chart.lock')) ?? site,
      message: 'Chart.lock does not match the dependencies in Chart.yaml, so `helm dependency build` refuses it',
      fix: 'run `helm dependency update`, and commit Chart.lock',
    });

  const toBuild = dependencies.filter(({ repository }) => repository !== '');
  const built = toBuild.map((dependency) => {
    if (!dependency.repository.startsWith('file://')) return remoteFilesOf(source, dependency);
    const path = localFolderOf(source, dependency);
    const files = chartFilesIn(checkout.tree, path);
    rejectOtherVersion(dependency, files);
    noteFolder(dependency.name, path);
    return files;
  });
  const replaced = [...stored]
    .filter(([path, name]) => path.endsWith(PACKAGED) && toBuild.some((other) => other.name === name))
    .map(([path]) => path);
  const files = new Map([...unpacked].filter(([file]) => !replaced.some((path) => isWithin(file, path))));
  for (const [index, subchart] of built.entries()) {
    if (!subchart) stopAsUnknown(whyNotFetched([toBuild[index].repository, toBuild[index].version]));
    // A chart that is used under several aliases is stored once.
    if (built.indexOf(subchart) < index) continue;
    for (const [file, content] of withSubchartsUnpacked(subchart)) files.set(`charts/built-${index}/${file}`, content);
  }
  return { files, subcharts };
}
