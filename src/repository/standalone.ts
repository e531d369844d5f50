// The kustomizations and charts that have objects of an engine, and that no target deploys.
import { posix } from 'node:path';
import { digText, groupBy, unique } from '../base/data';
import { at } from '../base/position';
import { baseName, childPath, parentPath } from '../base/tree';
import { Document } from '../kube/manifest';
import type { Checkout } from '../model/checkout';
import { hasEngineApiVersion } from '../model/engine';
import type { Unknown } from '../model/finding';
import type { Work } from '../model/job';
import { type Renderable, type Rendering, stopped } from '../model/rendering';
import type { BuildSettings } from '../render/kustomize/copy';
import { plainScalar } from '../yaml/read';
import type { Checkouts } from './checkouts';
import type { FileIndex } from './file-index';
import { isInBase } from './roles';

/** A kustomization or chart that is rendered for its own sake. Its `document` stands for its file. */
function standaloneAt(file: string, render: (document: Document) => Work<Rendering>): Renderable {
  const document = new Document(file, {}, () => ({ file, line: 1, column: 1 }));
  return {
    id: file,
    unit: file,
    subject: file,
    document,
    targets: [],
    isStandalone: true,
    render: () => render(document),
  };
}

/** The outermost kustomizations that include an object of an engine. `isThorough` adds those that may be bases. */
export function standaloneKustomizations(index: FileIndex, checkouts: Checkouts, isThorough: boolean): Renderable[] {
  const hasObject = ({ raw }: Document): boolean =>
    isThorough || hasEngineApiVersion(index.options.engines, digText(raw, 'apiVersion') ?? '');
  const used = index
    .scan()
    .parsed.filter((file) => index.roles().isUsed(file) && index.documentsIn(file).some(hasObject));
  const files = unique(used.flatMap((file) => index.roles().outermostAbove(file)));
  const checkout = files.length > 0 ? checkouts.filesIn('').value : undefined;
  if (!checkout) return [];
  // This is loaded only here, like the code for charts, so that a repository without any starts faster.
  const { kustomizeBuild } = require('../render/kustomize/build') as typeof import('../render/kustomize/build');
  // Nothing says how they are built, so they may use every option that reads only this repository.
  const settings: BuildSettings = { fetched: checkouts.fetched, readsAnyFile: true, boundary: 'the repository' };
  return files
    .filter((file) => isThorough || !isInBase(file))
    .map((file) =>
      standaloneAt(file, (document) =>
        kustomizeBuild({ checkout, folder: parentPath(file), settings, site: at(document) }),
      ),
    );
}

/** The templates that have an object of an engine, by the folder of their outermost chart. */
export function templatesByChart(index: FileIndex): Map<string, string[]> {
  const outermost = (folder: string): string => {
    const outer = parentPath(parentPath(folder));
    const isSubchart = baseName(parentPath(folder)) === 'charts' && index.tree.read(childPath(outer, 'Chart.yaml'));
    return isSubchart ? outermost(outer) : folder;
  };
  return groupBy(index.scan().templates, (file) => outermost(index.roles().chartOf(file) ?? ''));
}

const isLibrary = (index: FileIndex, folder: string): boolean =>
  digText(index.documentsIn(childPath(folder, 'Chart.yaml'))[0]?.raw, 'type') === 'library';

function* withDefaultValues(checkouts: Checkouts, checkout: Checkout, document: Document): Work<Rendering> {
  const { loadChart } = require('../render/helm/chart') as typeof import('../render/helm/chart');
  const { helmTemplate } = require('../render/helm/template') as typeof import('../render/helm/template');
  const site = at(document);
  try {
    const chart = loadChart({ checkout, folder: parentPath(document.file), fetched: checkouts.fetched, site });
    return yield* helmTemplate({ chart, name: 'release', files: [], parameters: [], skipsCrds: true, site });
  } catch (error) {
    return stopped(error);
  }
}

/** Each chart that templates an object of an engine, with its default values. Only `--render` asks for these. */
export function standaloneCharts(index: FileIndex, checkouts: Checkouts): Renderable[] {
  const folders = [...templatesByChart(index).keys()].filter((folder) => !isLibrary(index, folder));
  const checkout = checkouts.filesIn('').value;
  if (!checkout) return [];
  return folders.map((folder) =>
    standaloneAt(childPath(folder, 'Chart.yaml'), (document) => withDefaultValues(checkouts, checkout, document)),
  );
}

/** Why the templates of a chart that no target deploys are not checked, with the lines that would change that. */
export function undeployedChart(index: FileIndex, folder: string): Unknown {
  const settingsFolder = parentPath(index.settingsFile() ?? '');
  const path = posix.relative(`/${settingsFolder}`, `/${folder}`);
  const variants = (index.tree.list(folder) ?? []).flatMap(({ name }) => {
    const variant = /^values[-_.](.+)\.ya?ml$/.exec(name)?.[1];
    return variant
      ? `{ name: ${yamlWord(variant)}, path: ${yamlWord(path || '.')}, helm: { valueFiles: [${yamlWord(name)}] } }`
      : [];
  });
  const roots = variants.length > 0 ? variants : [`{ name: root, path: ${yamlWord(path || '.')} }`];
  return {
    reason: `nothing here deploys the chart in ${folder || 'the top folder'}, so its values are not known`,
    remedy: `add this to waves.yaml, with one entry for each way that it is installed:\nroots:\n${roots.map((root) => `  - ${root}`).join('\n')}`,
  };
}

function yamlWord(text: string): string {
  return /^[a-z][\w./-]{2,}$/i.test(text) && plainScalar(text) === text ? text : JSON.stringify(text);
}
