import { cached, canonical, type Data, isData, put, remember } from '../../base/data';
import { at } from '../../base/position';
import { joinPath, pathFrom } from '../../base/tree';
import type { Repository } from '../../model/repository';
import type { TargetSpec } from '../../model/target';
import type { Definition } from '../../model/unit';
import type { Bundle } from './bundles';
import type { Member } from './clusters';
import { bundleDigest } from './digest';
import { releaseOf } from './names';
import { customizationsOf, customizer } from './targeting';
import type { FleetYaml, TargetCustomization } from './types';

function merged(base: Data, over: Data): Data {
  const result = { ...base };
  for (const [key, value] of Object.entries(over)) {
    const under = Object.hasOwn(result, key) ? result[key] : undefined;
    put(result, key, isData(under) && isData(value) ? merged(under, value) : value);
  }
  return result;
}

/** The options of a fleet.yaml that reach the clusters, without those that choose the clusters or their order. */
function deployedOptions(bundle: FleetYaml): FleetYaml {
  const { name, labels, rolloutStrategy, paused, dependsOn, ...rest } = bundle;
  const { overrideTargets, targets, targetCustomizations, targetCustomizationMode, ...options } = rest;
  return options;
}

/** The files that a bundle deploys or reads values from: their path in the bundle, and their path in the repository. */
const filesOf = cached((bundle: Bundle): (readonly [inBundle: string, inRepository: string])[] => {
  const { value, document } = bundle.manifest;
  const valuesFiles = [value, ...(value.targetCustomizations ?? [])].flatMap(({ helm }) => helm?.valuesFiles ?? []);
  const deployed = bundle.files().filter((path) => path !== document.file);
  return [
    ...deployed.map((path) => [pathFrom(bundle.folder, path), path] as const),
    ...valuesFiles.map((file) => [joinPath(file), joinPath(bundle.folder, file)] as const),
  ];
});

function withCustomization(options: Data, customization: TargetCustomization): Data {
  const { name, clusterName, clusterSelector, clusterGroup, clusterGroupSelector, ...own } = customization;
  return merged(options, own);
}

/** Gives what a bundle runs on one of `members`, the clusters of its workspace, or before any customization. */
export function bundleSpecs(
  repository: Repository,
  bundle: Bundle,
  members: readonly Member[] | undefined,
): (member?: Member) => TargetSpec {
  const digestOf = (name: string, path: string): string =>
    bundleDigest({}, new Map([[name, repository.tree.read(path) ?? '']]));
  const files = Object.fromEntries(filesOf(bundle).map(([name, path]) => [name, digestOf(name, path)]));
  const repo = bundle.gitRepo?.value.spec;
  const gitRepo = repo && {
    name: bundle.gitRepo?.document.name,
    repo: repo.repo,
    branch: repo.branch,
    revision: repo.revision,
    targetNamespace: repo.targetNamespace,
  };
  const options = deployedOptions(bundle.manifest.value);
  const customizedSpec = (customizations: readonly TargetCustomization[]): Omit<TargetSpec, 'name'> => {
    const value: FleetYaml = customizations.reduce(withCustomization, { ...options });
    const { helm, namespace, defaultNamespace, keepResources } = value;
    const releaseNamespace = repo?.targetNamespace || namespace || defaultNamespace || 'default';
    const cascades = !(keepResources || repo?.keepResources);
    return {
      value: { ...value, files, gitRepo },
      cascades,
      identity: canonical(helm?.chart ? [helm.repo, helm.chart, namespace ?? defaultNamespace] : files),
      helmRelease: `${releaseNamespace}/${releaseOf(bundle.name, helm)}`,
    };
  };
  const customizationsFor = members && customizationsOf(bundle).length > 0 ? customizer(bundle, members) : undefined;
  // Clusters with the same customizations share one spec.
  const specs = new Map<string, Omit<TargetSpec, 'name'>>();
  return (member) => {
    const customizations = (member && customizationsFor?.(member)) ?? [];
    const spec = remember(specs, canonical(customizations), () => customizedSpec(customizations));
    return { name: member?.cluster.name ?? '', labels: member?.labels, ...spec };
  };
}

export function bundleDefinition(bundle: Bundle): Definition {
  const { value, document } = bundle.manifest;
  const {
    labels,
    dependsOn,
    rolloutStrategy,
    overrideTargets,
    targets,
    targetCustomizations,
    targetCustomizationMode,
  } = value;
  return {
    settings: { labels },
    targeting: {
      dependsOn,
      rolloutStrategy,
      overrideTargets,
      targets,
      targetCustomizations,
      targetCustomizationMode,
      gitRepo: { targets: bundle.gitRepo?.value.spec?.targets },
    },
    orderFields: ['rolloutStrategy', 'dependsOn'],
    strategy: { value: rolloutStrategy, at: at(document, 'rolloutStrategy') },
    isListed: bundle.gitRepo !== undefined,
    files: [document.file, ...filesOf(bundle).map(([, path]) => path)],
  };
}
