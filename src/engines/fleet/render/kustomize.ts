// Runs kustomize for a bundle, as Fleet's agent does.
import { cached, type Data, digList } from '../../../base/data';
import { childPath, overlay } from '../../../base/tree';
import type { Document } from '../../../kube/manifest';
import type { Checkout } from '../../../model/checkout';
import type { Work } from '../../../model/job';
import type { Rendering } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import { kustomizeBuild } from '../../../render/kustomize/build';
import { type Deployment, filesOfBundle, siteOf } from './deployment';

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
export function runKustomize(deployment: Deployment, folder: string, fromChart?: readonly Document[]): Work<Rendering> {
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
