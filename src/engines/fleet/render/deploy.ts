// Renders a bundle with the options and values of one cluster, as Fleet's agent does.
import { cached, type Data, digList, digText, remember } from '../../../base/data';
import { decodeText } from '../../../base/decode';
import { at, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import { childPath, hasFile, isWithin, joinPath, overlay, pathFrom } from '../../../base/tree';
import type { Document } from '../../../kube/manifest';
import { parseFile } from '../../../kube/parse-file';
import { isDefinition, scopeTest } from '../../../kube/scope';
import type { Checkout } from '../../../model/checkout';
import type { Unknown } from '../../../model/finding';
import type { Work } from '../../../model/job';
import {
  isComplete,
  joinRenderings,
  NOT_FETCHED,
  type RenderFault,
  type Rendering,
  stopAsUnknown,
  stopWith,
  untilStop,
  type ValuesLayer,
} from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import { type Chart, loadChart } from '../../../render/helm/chart';
import { helmTemplate } from '../../../render/helm/template';
import { layersOf } from '../../../render/helm/values';
import { kustomizeBuild } from '../../../render/kustomize/build';
import { listedTree } from '../../../repository/git-tree';
import type { Bundle } from '../bundles';
import { releaseOf } from '../names';
import type { MergedOptions } from './options';
import { type OverlaidFile, withOverlays } from './overlays';
import { manifestFiles, objectsOfFile, TEMPLATES_FOLDER } from './raw';
import { isRaw, pathsInBundle, type Style, styleOf } from './style';

/** A bundle as it reaches some clusters. */
export interface Deployment {
  readonly repository: Repository;
  /** All the files of this repository. */
  readonly checkout: Checkout;
  readonly bundle: Bundle;
  readonly options: MergedOptions;
  readonly values: Data;
  readonly origins: () => readonly ValuesLayer[];
}

const VALUES_FROM: Unknown = {
  reason: '`valuesFrom` reads values from the cluster',
  remedy: 'give the chart defaults that let it render without them',
};
const WITHOUT_VALUES_FROM = 'the values that `valuesFrom` reads from the cluster change nothing';

const checkouts = new WeakMap<Bundle, Checkout>();

/** Only the files of the bundle, which is all that the agent has. */
export function filesOfBundle(checkout: Checkout, bundle: Bundle): Checkout {
  return remember(checkouts, bundle, () => {
    const { folder } = bundle;
    const fileAt = (path: string) => ({
      isLink: false,
      read: () => checkout.tree.bytes(childPath(folder, path)) ?? new Uint8Array(),
    });
    const tree = listedTree(new Map([...pathsInBundle(bundle)].map((path) => [path, fileAt(path)])), []);
    return { tree, folder, parse: (file) => checkout.parse(childPath(folder, file)) };
  });
}

function namespacesOf({ bundle, options }: Deployment): { forced?: string; release: string } {
  const forced = bundle.gitRepo?.value.spec?.targetNamespace || options.namespace?.value;
  return { forced, release: forced ?? options.defaultNamespace?.value ?? 'default' };
}

const siteOf = ({ bundle, options }: Deployment): Site => options.chart?.site ?? at(bundle.manifest.document);

const localCharts = cached((_: Bundle) => new Map<string, Map<string, Uint8Array>>());

function chartOf(deployment: Deployment, { localChart = '', remoteChart }: Style): Chart {
  const { repository, checkout, bundle } = deployment;
  const source = { fetched: repository.fetched, site: siteOf(deployment) };
  if (remoteChart) {
    const fetched = repository.fetched(remoteChart.remote) ?? stopAsUnknown(NOT_FETCHED);
    const folder = joinPath(remoteChart.path);
    if (!hasFile(fetched.tree, folder, 'Chart.yaml'))
      stopWith({
        rule: 'render/missing',
        site: source.site,
        message: `that repository has no chart in ${quote(folder || '.')}`,
      });
    return loadChart({ ...source, checkout: fetched, folder });
  }
  const { tree } = filesOfBundle(checkout, bundle);
  const files = remember(localCharts(bundle), localChart, () => {
    // Fleet updates the dependencies, so a lock file decides nothing.
    const paths = [...pathsInBundle(bundle)].filter(
      (path) => isWithin(path, localChart) && path !== childPath(localChart, 'Chart.lock'),
    );
    return new Map(paths.map((path) => [pathFrom(localChart, path), tree.bytes(path) ?? new Uint8Array()]));
  });
  const skipsDependencies = bundle.manifest.value.helm?.disableDependencyUpdate;
  return loadChart({ ...source, checkout, folder: joinPath(bundle.folder, localChart), skipsDependencies }, files);
}

function* install(deployment: Deployment, chart: Chart): Work<Rendering> {
  const { bundle, options, values, origins } = deployment;
  const rendering = yield* helmTemplate({
    chart,
    name: releaseOf(bundle.name, { releaseName: options.releaseName?.value }),
    namespace: namespacesOf(deployment).release,
    files: [{ name: 'the values of the bundle', content: JSON.stringify(values), site: () => undefined }],
    parameters: [],
    origins,
    skipsTests: true,
    skipsSchemaValidation: bundle.manifest.value.helm?.skipSchemaValidation,
    site: siteOf(deployment),
  });
  if (!options.hasValuesFrom) return rendering;
  if (rendering.faults?.length) return { ...rendering, faults: [], unknown: VALUES_FROM };
  return { ...rendering, assumptions: [...(rendering.assumptions ?? []), WITHOUT_VALUES_FROM] };
}

/** The chart that Fleet makes for the `templates` folder of plain manifests. */
function chartOfTemplates(deployment: Deployment, own: Checkout, templates: readonly [string, OverlaidFile][]): Chart {
  const { repository, checkout, bundle } = deployment;
  const metadata = { apiVersion: 'v2', name: releaseOf(bundle.name, undefined), version: '0.0.0' };
  const files = new Map<string, Uint8Array>([['Chart.yaml', Buffer.from(JSON.stringify(metadata))]]);
  for (const [path, { source, patched }] of templates)
    files.set(path, patched ? Buffer.from(JSON.stringify(patched.raw)) : (own.tree.bytes(source) ?? new Uint8Array()));
  return loadChart({ checkout, folder: bundle.folder, fetched: repository.fetched, site: siteOf(deployment) }, files);
}

function* renderRaw(deployment: Deployment): Work<Rendering> {
  const { checkout, bundle, options } = deployment;
  const own = filesOfBundle(checkout, bundle);
  const overlaid = withOverlays(own, [...pathsInBundle(bundle)], options.overlays);
  const files = manifestFiles([...overlaid.keys()]).map((path): [string, OverlaidFile] => [
    path,
    overlaid.get(path) as OverlaidFile,
  ]);
  const templates = files.filter(([path]) => isWithin(path, TEMPLATES_FOLDER));
  const others = files.filter(([path]) => !isWithin(path, TEMPLATES_FOLDER));
  const plain = { resources: others.flatMap(([, file]) => objectsOfFile(own, file, siteOf(deployment))) };
  if (templates.length === 0) return plain;
  return joinRenderings([plain, yield* install(deployment, chartOfTemplates(deployment, own, templates))]);
}

const CHART_OUTPUT = 'fleet-manifests.yaml';

const buildSettings = cached((fetched: Repository['fetched']) => ({
  fetched,
  boundary: 'the bundle',
  readsAnyFile: false,
  adviceForFileAbove: 'move the file, or name a folder of the bundle with a kustomization that includes it',
  helmRefusal: {
    message: 'Fleet runs kustomize without Helm, so `helmCharts` fails',
    fix: 'name the chart in `helm.chart` of fleet.yaml',
  },
}));

/** `fromChart` becomes the first of the kustomization's resources. */
function runKustomize(deployment: Deployment, folder: string, fromChart?: readonly Document[]): Work<Rendering> {
  const { repository, bundle, options } = deployment;
  const own = filesOfBundle(deployment.checkout, bundle);
  const build = {
    folder,
    settings: buildSettings(repository.fetched),
    site: options.kustomizeDir?.site ?? siteOf(deployment),
  };
  if (!fromChart) return kustomizeBuild({ ...build, checkout: own });
  const file = childPath(folder, CHART_OUTPUT);
  const checkout: Checkout = {
    ...own,
    tree: overlay(own.tree, new Map([[file, fromChart.map(({ raw }) => JSON.stringify(raw)).join('\n---\n')]])),
    parse: (path) => (path === file ? { documents: fromChart, broken: [] } : own.parse(path)),
  };
  const apply = (written: Data): Data => ({
    ...written,
    resources: [CHART_OUTPUT, ...digList(written, 'resources').filter((entry) => entry !== CHART_OUTPUT)],
  });
  return kustomizeBuild({ ...build, checkout, edit: { apply } });
}

/** The names of the CRDs in the `crds` folders of a chart. Helm installs them before, and apart from, everything else. */
const namesInCrdFolders = cached(({ files }: Chart): Set<string> => {
  const texts = [...files]
    .filter(([path]) => /^(charts\/[^/]+\/)*crds\//.test(path))
    .map(([, content]) => decodeText(content));
  return new Set(texts.flatMap((text) => parseFile('', text).documents.map(({ name }) => name)));
});

/** With a forced namespace, Fleet refuses an object that cannot have one. */
function clusterScopedFaults(
  deployment: Deployment,
  resources: readonly Document[],
  isExempt: (document: Document) => boolean,
): RenderFault[] {
  const { bundle, options } = deployment;
  const isClusterScoped = scopeTest(resources);
  const refused =
    namespacesOf(deployment).forced && resources.find((document) => isClusterScoped(document) && !isExempt(document));
  if (!refused) return [];
  const { gitRepo } = bundle;
  const isFromGitRepo = gitRepo?.value.spec?.targetNamespace;
  return [
    {
      rule: 'render/failed',
      site:
        gitRepo && isFromGitRepo
          ? at(gitRepo.document, 'spec', 'targetNamespace')
          : (options.namespace?.site ?? at(refused)),
      message: `\`${isFromGitRepo ? 'targetNamespace' : 'namespace'}\` puts every object in one namespace, and ${refused.subject} cannot be in a namespace`,
      fix: 'write `defaultNamespace` in fleet.yaml instead',
    },
  ];
}

function* renderStyle(deployment: Deployment, style: Style, chart: Chart | undefined): Work<Rendering> {
  const isInstalledApart = (document: Document): boolean =>
    chart !== undefined && isDefinition(document) && namesInCrdFolders(chart).has(document.name);
  let rendering: Rendering = isRaw(style) ? yield* renderRaw(deployment) : { resources: [] };
  if (chart) rendering = yield* install(deployment, chart);
  if (style.kustomization !== undefined && isComplete(rendering)) {
    const { resources } = rendering;
    const built = yield* runKustomize(
      deployment,
      style.kustomization,
      chart && resources.filter((document) => !isInstalledApart(document)),
    );
    rendering = joinRenderings([{ ...rendering, resources: resources.filter(isInstalledApart) }, built]);
  }
  const isTest = ({ raw }: Document): boolean =>
    /^test/.test(digText(raw, 'metadata', 'annotations', 'helm.sh/hook') ?? '');
  const resources = rendering.resources.filter((document) => !isTest(document));
  return {
    ...rendering,
    resources,
    faults: [...(rendering.faults ?? []), ...clusterScopedFaults(deployment, resources, isInstalledApart)],
  };
}

export function* deploy(deployment: Deployment): Work<Rendering> {
  const { checkout, bundle, options, origins } = deployment;
  const style = styleOf(checkout.tree, bundle, options);
  const hasChart = style.localChart !== undefined || style.remoteChart !== undefined;
  let chart: Chart | undefined;
  function* renderWithChart(): Work<Rendering> {
    chart = hasChart ? chartOf(deployment, style) : undefined;
    return yield* renderStyle(deployment, style, chart);
  }
  const rendering = yield* untilStop(renderWithChart());
  const { forced, release: namespace } = namespacesOf(deployment);
  const values = {
    release: releaseOf(bundle.name, { releaseName: options.releaseName?.value }),
    layers: () => layersOf(chart, { files: [], parameters: [], origins }),
    unknown: options.hasValuesFrom ? VALUES_FROM : undefined,
  };
  return {
    ...rendering,
    // A GitRepo elsewhere may use this fleet.yaml for a bundle that starts in a folder above it.
    isGuess: !bundle.gitRepo && rendering.faults?.some(({ rule }) => rule === 'render/invalid'),
    inputs: [bundle.folder, ...(rendering.inputs ?? [])],
    values: hasChart || Object.keys(deployment.values).length > 0 ? [values] : [],
    defaultNamespace: namespace,
    forcedNamespace: forced,
    createdNamespace: namespace,
  };
}
