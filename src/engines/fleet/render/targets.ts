// Every bundle on every cluster, as something to render.
import { cached, groupBy, once, remember, unique } from '../../../base/data';
import type { Checkout } from '../../../model/checkout';
import { UNRENDERED } from '../../../model/finding';
import { done, type Work } from '../../../model/job';
import { type Renderable, type RenderFault, type Rendering, stopped } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import type { Bundle } from '../bundles';
import type { Member } from '../clusters';
import { type BundleUnit, bundleUnitsOf } from '../read-bundles';
import { applyFaultsOf } from './apply';
import { deploy } from './deploy';
import { inputsOf } from './deployment';
import { type Group, groupsOf, groupsWithoutClusters, templateFaultsOf, variantsOfClusters } from './groups';
import { inlineCheckout, whyStoredElsewhere, withInlineSites } from './inline';
import { variantsOf } from './options';
import { styleOf } from './style';
import { expandedLayers } from './templating';

const faultsByBundle = new WeakMap<Bundle, RenderFault[]>();

function ownApplyFaults(checkout: Checkout, bundle: Bundle): RenderFault[] {
  return remember(faultsByBundle, bundle, () => {
    try {
      return applyFaultsOf(checkout, bundle);
    } catch (error) {
      // A file that cannot be read is reported when the bundle is rendered.
      return [...(stopped(error).faults ?? [])];
    }
  });
}

const unitsByGitRepo = cached((repository: Repository) =>
  groupBy(bundleUnitsOf(repository), ({ bundle }) => bundle.gitRepo),
);
const faultsOfGitRepos = new WeakMap<object, { bundle: Bundle; fault: RenderFault }[]>();

/** The faults of the other bundles of a GitRepo that stop this bundle too. */
function inheritedFaults(repository: Repository, checkout: Checkout, own: Bundle): RenderFault[] {
  const siblings = own.gitRepo && unitsByGitRepo(repository).get(own.gitRepo);
  if (!siblings) return [];
  const all = remember(faultsOfGitRepos, siblings, () =>
    siblings.flatMap(({ bundle }) => ownApplyFaults(checkout, bundle).map((fault) => ({ bundle, fault }))),
  );
  return all
    .filter(({ bundle }) => bundle !== own)
    .map(({ bundle, fault }) => ({
      ...fault,
      message: `in the bundle ${bundle.name} of the same GitRepo, ${fault.message}`,
      isInherited: true,
    }));
}

function renderablesOfBundle(repository: Repository, unit: BundleUnit): Renderable[] {
  const { bundle, clusters, document } = unit;
  const { object } = bundle;
  const renderable = (index: number, members: readonly Member[], render: () => Work<Rendering>): Renderable => ({
    id: `${unit.id} ${index}`,
    unit: unit.id,
    subject: `${unit.type.kind} ${bundle.name}`,
    document,
    owner: bundle.gitRepo?.document,
    howToWaitFor: (name) =>
      `add \`dependsOn: [{ name: ${name} }]\` to ${object ? `the spec of ${document.subject}` : document.file}`,
    targets: clusters
      ? members.map(({ cluster: { name } }) => ({ name: `${bundle.name}/${name}`, cluster: name }))
      : [{ name: bundle.name }],
    render,
  });
  const whole = (rendering: Rendering): Renderable[] => [
    renderable(0, clusters ?? [], () => done({ ...rendering, inputs: inputsOf(bundle) })),
  ];
  const { value: checkout, unknown } = object
    ? {
        value: inlineCheckout(object),
        unknown: repository.isUnfinished(document) ? UNRENDERED : whyStoredElsewhere(object),
      }
    : repository.filesIn('');
  if (!checkout || unknown) return whole({ resources: [], unknown });
  const applyFaults = ownApplyFaults(checkout, bundle);
  if (applyFaults.length > 0) return whole({ resources: [], faults: applyFaults });

  let groups: Group[];
  try {
    groups = clusters
      ? variantsOfClusters(checkout, unit).flatMap((variant) => groupsOf(bundle, variant))
      : groupsWithoutClusters(checkout, unit);
  } catch (error) {
    return whole(stopped(error));
  }
  // A Cluster that happens to be in the repository may get more labels when it is registered.
  const templateFaults = templateFaultsOf(groups, Boolean(repository.inventoryFor(document.file)?.partial));
  const valuesFiles = unique(groups.flatMap(({ layers }) => layers.flatMap(({ site }) => site?.source.file ?? [])));
  if (templateFaults.length > 0) return whole({ resources: [], faults: templateFaults });

  return groups.map(({ options, layers, members, values = {}, failure }, index) =>
    renderable(index, members, function* () {
      const origins = once(() => expandedLayers(layers, options, values));
      const rendering = failure ?? (yield* deploy({ repository, checkout, bundle, options, values, origins }));
      if (object) return withInlineSites(object, rendering);
      const faults = [...(rendering.faults ?? []), ...inheritedFaults(repository, checkout, bundle)];
      return { ...rendering, faults, inputs: [...(rendering.inputs ?? [bundle.folder]), ...valuesFiles] };
    }),
  );
}

/** Whether a bundle has a file with an object of an engine, or a chart whose files may have one. */
function mayDeployUnits(repository: Repository, { bundle }: BundleUnit): boolean {
  const { tree } = bundle.object ? inlineCheckout(bundle.object) : repository;
  const hasOtherFiles = variantsOf(bundle).some((options) => {
    const { remoteChart } = styleOf(tree, bundle, options);
    return remoteChart !== undefined && repository.fetched(remoteChart.remote) !== undefined;
  });
  const hasObjectOrInclude = (file: string): boolean => {
    const text = /\.(ya?ml|json|tpl)$/.test(file) ? (tree.read(file) ?? '') : '';
    return repository.hasEngineApiVersion(text) || (file.endsWith('Chart.yaml') && text.includes('dependencies:'));
  };
  try {
    return hasOtherFiles || bundle.files().some(hasObjectOrInclude);
  } catch (error) {
    return stopped(error).unknown === undefined;
  }
}

const byUnit = cached((repository: Repository) => cached((unit: BundleUnit) => renderablesOfBundle(repository, unit)));

export function renderablesOf(repository: Repository, onlyParents: boolean): Renderable[] {
  const accepted = bundleUnitsOf(repository).filter(({ targets }) => targets.error === undefined);
  return accepted.filter((unit) => !onlyParents || mayDeployUnits(repository, unit)).flatMap(byUnit(repository));
}
