import { canonical, type Data, isData, put, remember } from '../../base/data';
import { joinPath, pathFrom } from '../../base/tree';
import type { Manifest } from '../../kube/manifest';
import type { Deployment, Owner } from '../../model/deployment';
import { soleOwner } from '../../model/deployment';
import type { Repository } from '../../model/repository';
import { bundleDigest } from './digest';
import { GIT_REPO } from './kinds';
import { releaseOf } from './names';
import { type BundleModel, bundleModels } from './read';
import { customizationsOf, customizer } from './targeting';
import type { FleetYaml, GitRepoManifest, TargetCustomization } from './types';

function merged(base: Data, over: Data): Data {
  const result = { ...base };
  for (const [key, value] of Object.entries(over)) {
    const under = Object.hasOwn(result, key) ? result[key] : undefined;
    put(result, key, isData(under) && isData(value) ? merged(under, value) : value);
  }
  return result;
}

function ownerOf(repository: Repository, { bundle, members, targets, rollout, document }: BundleModel): Owner {
  const {
    name,
    labels,
    rolloutStrategy,
    paused,
    dependsOn,
    overrideTargets,
    targets: own,
    targetCustomizations,
    targetCustomizationMode,
    ...options
  } = bundle.manifest.value;
  const repo = bundle.gitRepo?.value.spec;
  const valuesFiles = [options, ...(targetCustomizations ?? [])].flatMap(({ helm }) => helm?.valuesFiles ?? []);
  const paths = bundle.files().filter((path) => path !== document.file);
  const labelled = [
    ...paths.map((path) => [pathFrom(bundle.folder, path), path]),
    ...valuesFiles.map((file) => [joinPath(file), joinPath(bundle.folder, file)]),
  ];
  const files = Object.fromEntries(
    labelled.map(([label, path]) => [label, bundleDigest({}, new Map([[label, repository.tree.read(path) ?? '']]))]),
  );
  const gitRepo = repo && {
    name: bundle.gitRepo?.document.name,
    repo: repo.repo,
    branch: repo.branch,
    revision: repo.revision,
    targetNamespace: repo.targetNamespace,
  };
  const alike = new Map<string, Omit<Deployment, 'name'>>();
  const customized = (customizations: readonly TargetCustomization[]): Omit<Deployment, 'name'> =>
    remember(alike, canonical(customizations), () => {
      const value: FleetYaml = customizations.reduce<Data>(
        (all, { name, clusterName, clusterSelector, clusterGroup, clusterGroupSelector, ...rest }) => merged(all, rest),
        options,
      );
      const { helm, namespace, defaultNamespace, keepResources } = value;
      return {
        value: { ...value, files, gitRepo },
        cascades: !(keepResources || repo?.keepResources),
        identity: canonical(helm?.chart ? [helm.repo, helm.chart, namespace ?? defaultNamespace] : files),
        release: `${repo?.targetNamespace || namespace || defaultNamespace || 'default'}/${releaseOf(bundle.name, helm)}`,
      };
    });
  const customizations = members && customizationsOf(bundle).length > 0 ? customizer(bundle, members) : () => [];
  return {
    kind: 'FleetBundle',
    name: bundle.name,
    namespace: bundle.namespace,
    document,
    rollout,
    deployments: rollout.error
      ? undefined
      : targets?.map((member) => ({
          name: member.cluster.name,
          labels: member.labels,
          ...customized(customizations(member)),
        })),
    template: { name: '', ...customized([]) },
    settings: { labels },
    strategy: rolloutStrategy,
    presumed: !bundle.gitRepo,
    targeting: {
      dependsOn,
      rolloutStrategy,
      overrideTargets,
      targets: own,
      targetCustomizations,
      targetCustomizationMode,
      gitRepo: { targets: repo?.targets },
    },
    files: [document.file, ...labelled.map(([, path]) => path)],
  };
}

/** Where a GitRepo's bundles are in view, they say what is deleted. */
function ofGitRepo({ document, value }: Manifest<GitRepoManifest>, isInView: boolean): Owner {
  const { paths, bundles, targets, ...spec } = value.spec ?? {};
  const template = { name: document.name, value: { spec }, cascades: !isInView && !value.spec?.keepResources };
  const targeting = { spec: { paths, bundles, targets } };
  return { ...soleOwner('GitRepo', document, template), targeting, opaque: !isInView };
}

export function fleetOwners(repository: Repository): Owner[] {
  const models = bundleModels(repository);
  const inView = new Set(models.map(({ bundle }) => bundle.gitRepo?.document));
  return [
    ...models.map((model) => ownerOf(repository, model)),
    ...repository.objects(GIT_REPO).map((repo) => ofGitRepo(repo, inView.has(repo.document))),
  ];
}
