import { cached, deepMerge, remember, toList } from '../../base/data';
import type { Site, Source } from '../../base/position';
import type { Document } from '../../kube/manifest';
import { type Checkout, lineIn, ownPath } from '../../model/checkout';
import type { Job, JobResult, Work } from '../../model/job';
import { type Rendering, Stop, stopAsUnknown, stopped, stopWith, whyNotFetched } from '../../model/rendering';
import { type Builder, Closer, type Edit } from './close';
import { type BuildSettings, Copy, type Place } from './copy';
import { kustomizeFailure } from './failure';
import { documentsOfBuild } from './locate';

/** One run of `kustomize build`. */
export interface Build {
  readonly checkout: Checkout;
  readonly folder: string;
  readonly settings: BuildSettings;
  /** The place in this repository that asks for it. */
  readonly site: Site;
  readonly edit?: Edit;
  /** The arguments of each `kustomize edit` that runs first. None of them may load a file. */
  readonly editCommands?: readonly (readonly string[])[];
  /** What the cluster supports, for `helmCharts`. */
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
}

const layersOf = cached((copy: Copy) => copy.layers());

function jobOf({ checkout, folder, editCommands = [], kubeVersion, apiVersions = [], edit }: Build, copy: Copy): Job {
  const usesHelm = copy.charts.length > 0;
  const helmFlags = [
    '--enable-helm',
    ...toList(kubeVersion).map((version) => `--helm-kube-version=${version}`),
    ...apiVersions.map((version) => `--helm-api-versions=${version}`),
  ];
  return {
    tools: usesHelm ? ['kustomize', 'helm'] : ['kustomize'],
    layers: layersOf(copy),
    folder: copy.pathOf({ checkout, path: checkout.tree.real(folder) }),
    commands: [
      ...editCommands.map((args) => ['edit', ...args]),
      // The restriction was checked while the copy was made, and the copy has paths that would break it.
      ['build', '.', '--load-restrictor=LoadRestrictionsNone', ...(usesHelm ? helmFlags : [])],
    ],
    origin: `${ownPath(checkout, folder) ?? `${checkout.commit} ${folder}`} kustomization`,
    isPreliminary: edit === AS_INNER_BUILD,
  };
}

/** Only the outermost build sorts its objects, and drops those that are marked as local configuration. */
const AS_INNER_BUILD: Edit = {
  apply: (kustomization) =>
    deepMerge(
      { ...kustomization, sortOptions: { order: 'fifo' } },
      { commonAnnotations: { 'config.kubernetes.io/local-config': 'false' } },
    ),
};

/** Builds a folder that has the configurations of plugins. `outer` are the folders whose builds wait for it. */
function builderWithin({ settings }: Build, outer: readonly string[]): Builder {
  return function* ({ checkout, path }, site) {
    if (outer.includes(path))
      stopWith({ rule: 'render/failed', site, message: 'the kustomization includes itself through this entry' });
    const { resources, faults, unknown } = yield* run(
      { checkout, folder: path, settings, site, edit: AS_INNER_BUILD },
      [...outer, path],
    );
    if (faults || unknown) throw new Stop({ faults, unknown });
    return resources.map(({ raw }) => raw);
  };
}

/** The finished copies of builds without an edit, which all targets with the same folder and settings share. */
const copies = cached((_: Checkout) => cached((_settings: BuildSettings) => new Map<string, Copy>()));

/** The targets that get the same output share its documents, unless those point at the place that asks for the build. */
const documentsByOwner = cached((_: JobResult) => new WeakMap<Source | Checkout, Document[]>());

function* run(build: Build, outer: readonly string[]): Work<Rendering> {
  const { checkout, folder, settings, site, edit } = build;
  const shared = edit || checkout.folder === undefined ? undefined : copies(checkout)(settings);
  const known = shared?.get(folder);
  const copy = known ?? new Copy(settings, site);
  const described = (rendering: Rendering): Rendering => {
    const transformed = copy.ownInputs();
    const inputs = [...transformed, ...copy.charts.flatMap((chart) => chart.inputs)];
    return { ...rendering, inputs, transformed, tops: transformed.slice(0, 1), assumptions: [...copy.assumptions] };
  };
  try {
    const start: Place = { checkout, path: checkout.tree.real(folder) };
    if (!known) yield* new Closer(copy, builderWithin(build, outer)).addKustomization(start, site, edit);
    if (copy.missingRemotes.length > 0) stopAsUnknown(whyNotFetched(copy.missingRemotes));
    shared?.set(folder, copy);
    const result = yield jobOf(build, copy);
    const [top] = copy.inputs;
    if (result.unknown) stopAsUnknown(result.unknown);
    if (result.failure !== undefined) throw new Stop(kustomizeFailure(copy, result.failure, top));
    const read = (): Document[] => documentsOfBuild(copy, result.objects ?? [], lineIn(checkout, top.path) ?? site);
    const owner = checkout.folder === undefined ? site.source : checkout;
    return described({ resources: remember(documentsByOwner(result), owner, read) });
  } catch (error) {
    return described(stopped(error));
  }
}

/** Runs `kustomize build`, so that it can reach neither the network nor a file outside the checkout. */
export function kustomizeBuild(build: Build): Work<Rendering> {
  return run(build, [build.folder]);
}
