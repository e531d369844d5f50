import { digText, unique } from '../base/data';
import { at } from '../base/position';
import { childPath, parentPath } from '../base/tree';
import { Document } from '../kube/manifest';
import type { Checkout } from '../model/checkout';
import { hasEngineApiVersion } from '../model/engine';
import type { Work } from '../model/job';
import { type Renderable, type Rendering, stopped } from '../model/rendering';
import { loadChart } from '../render/helm/chart';
import { helmTemplate } from '../render/helm/template';
import { kustomizeBuild } from '../render/kustomize/build';
import type { BuildSettings } from '../render/kustomize/copy';
import type { Checkouts } from './checkouts';
import type { FileIndex } from './file-index';
import { isInBase } from './roles';
import { templatesByChart } from './unrendered-charts';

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

const isLibrary = (index: FileIndex, folder: string): boolean =>
  digText(index.documentsIn(childPath(folder, 'Chart.yaml'))[0]?.raw, 'type') === 'library';

function* withDefaultValues(checkouts: Checkouts, checkout: Checkout, document: Document): Work<Rendering> {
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
