// Runs helm for a bundle, as Fleet's agent does.
import { cached, remember } from '../../../base/data';
import { decodeText } from '../../../base/decode';
import { quote } from '../../../base/text';
import { childPath, hasFile, isWithin, joinPath, pathFrom } from '../../../base/tree';
import { parseFile } from '../../../kube/parse-file';
import type { Checkout } from '../../../model/checkout';
import type { Unknown } from '../../../model/finding';
import type { Work } from '../../../model/job';
import { type Rendering, stopAsUnknown, stopWith, whyNotFetched } from '../../../model/rendering';
import { type Chart, loadChart } from '../../../render/helm/chart';
import { helmTemplate } from '../../../render/helm/template';
import type { Bundle } from '../bundles';
import { releaseOf } from '../names';
import { type Deployment, filesOfBundle, namespacesOf, siteOf } from './deployment';
import type { OverlaidFile } from './overlays';
import { pathsInBundle, type Style } from './style';

export const VALUES_FROM: Unknown = {
  reason: '`valuesFrom` reads values from the cluster',
  remedy: 'give the chart defaults that let it render without them',
};

const WITHOUT_VALUES_FROM = 'the values that `valuesFrom` reads from the cluster change nothing';

const localCharts = cached((_: Bundle) => new Map<string, Map<string, Uint8Array>>());

export function chartOf(deployment: Deployment, { localChart = '', remoteChart }: Style): Chart {
  const { repository, checkout, bundle } = deployment;
  const source = { fetched: repository.fetched, site: siteOf(deployment) };
  if (remoteChart) {
    const fetched = repository.fetched(remoteChart.remote) ?? stopAsUnknown(whyNotFetched(remoteChart.remote));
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
  // Only `fleet apply` downloads dependencies.
  const skipsDependencies = bundle.object !== undefined || bundle.manifest.value.helm?.disableDependencyUpdate;
  return loadChart({ ...source, checkout, folder: joinPath(bundle.folder, localChart), skipsDependencies }, files);
}

export function* install(deployment: Deployment, chart: Chart, isPreliminary = false): Work<Rendering> {
  const { bundle, options, values, origins } = deployment;
  const rendering = yield* helmTemplate({
    chart,
    name: releaseOf(bundle.name, { releaseName: options.releaseName?.value }),
    namespace: namespacesOf(deployment).release,
    files: [{ name: 'the values of the bundle', content: JSON.stringify(values), site: () => undefined }],
    parameters: [],
    origins,
    skipsTests: true,
    isPreliminary,
    skipsSchemaValidation: bundle.manifest.value.helm?.skipSchemaValidation,
    site: siteOf(deployment),
  });
  if (!options.hasValuesFrom) return rendering;
  if (rendering.faults?.length) return { ...rendering, faults: [], unknown: VALUES_FROM };
  return { ...rendering, assumptions: [...(rendering.assumptions ?? []), WITHOUT_VALUES_FROM] };
}

/** The chart that Fleet makes for the `templates` folder of plain manifests. */
export function chartOfTemplates(
  deployment: Deployment,
  own: Checkout,
  templates: readonly [string, OverlaidFile][],
): Chart {
  const { repository, checkout, bundle } = deployment;
  const metadata = { apiVersion: 'v2', name: releaseOf(bundle.name, undefined), version: '0.0.0' };
  const files = new Map<string, Uint8Array>([['Chart.yaml', Buffer.from(JSON.stringify(metadata))]]);
  for (const [path, { source, patched }] of templates)
    files.set(path, patched ? Buffer.from(JSON.stringify(patched.raw)) : (own.tree.bytes(source) ?? new Uint8Array()));
  return loadChart({ checkout, folder: bundle.folder, fetched: repository.fetched, site: siteOf(deployment) }, files);
}

/** The names of the CRDs in the `crds` folders of a chart. Helm installs them before, and apart from, everything else. */
export const namesInCrdFolders = cached(({ files }: Chart): Set<string> => {
  const texts = [...files]
    .filter(([path]) => /^(charts\/[^/]+\/)*crds\//.test(path))
    .map(([, content]) => decodeText(content));
  return new Set(texts.flatMap((text) => parseFile('', text).documents.map(({ name }) => name)));
});
