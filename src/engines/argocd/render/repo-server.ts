// How the installation of Argo CD renders, as far as this repository shows.
import { cached, digText, remember } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import type { Repository } from '../../../model/repository';
import type { BuildSettings } from '../../../render/kustomize/copy';
import { argoSettings, settingTexts } from '../installation';
import { APP_PROJECT } from '../kinds';

const configMapsOf = cached((repository: Repository): Document[] =>
  settingTexts(repository)
    .flatMap(({ file }) => (repository.roles().isTemplate(file) ? [] : repository.documentsIn(file)))
    .filter(({ kind, name }) => kind === 'ConfigMap' && name === 'argocd-cm'),
);

/** Whether the repository has a whole argocd-cm, so that a setting which no file mentions is certainly not made. */
const hasAllSettings = cached((repository: Repository): boolean =>
  configMapsOf(repository).some(
    (document) =>
      !repository.roles().isPatch(document) ||
      digText(document.raw, 'metadata', 'labels', 'app.kubernetes.io/part-of') !== undefined,
  ),
);

export function mentionsSetting(repository: Repository, text: string): boolean {
  return settingTexts(repository).some((setting) => setting.text.includes(text));
}

/** Whether Argo CD certainly runs without a setting that has this text in its key or value. */
export function lacksSetting(repository: Repository, text: string): boolean {
  return hasAllSettings(repository) && !mentionsSetting(repository, text);
}

function lacksBuildOption(repository: Repository, option: string): boolean {
  const declared = argoSettings(repository).installed?.kustomizeBuildOptions;
  return declared === undefined ? lacksSetting(repository, option) : !declared.includes(option);
}

const addOption = (option: string): string =>
  `add \`${option}\` to \`kustomize.buildOptions\` in argocd-cm; if it is set elsewhere, copy it to \`installed.kustomizeBuildOptions\` in waves.yaml`;

/** These settings are read from files as they are written, so every round of rendering can share them and their copies. */
const settingsByFetched = new WeakMap<object, BuildSettings>();

export function buildSettingsOf(repository: Repository): BuildSettings {
  return remember(settingsByFetched, repository.fetched, () => ({
    fetched: repository.fetched,
    boundary: 'the repository',
    readsAnyFile: !lacksBuildOption(repository, 'LoadRestrictionsNone'),
    adviceForFileAbove: `move the file, or name a folder with a kustomization that includes it, or ${addOption('--load-restrictor LoadRestrictionsNone')}`,
    helmRefusal: lacksBuildOption(repository, '--enable-helm')
      ? { message: 'kustomize reads `helmCharts` only with --enable-helm', fix: addOption('--enable-helm') }
      : undefined,
  }));
}

/** Whether a plugin may take over a source that names no tool. */
export const hasDiscoveringPlugin = cached((repository: Repository): boolean =>
  settingTexts(repository).some(({ text }) => /ConfigManagementPlugin|\bcmp:/.test(text) && /\bdiscover:/.test(text)),
);

/** The namespaces that an installation of Argo CD is known to run in. */
export const controllerNamespaces = cached((repository: Repository): ReadonlySet<string> => {
  const projects = repository.objects(APP_PROJECT).map(({ document }) => document);
  return new Set([...configMapsOf(repository), ...projects].flatMap(({ namespace }) => namespace ?? []));
});

/** Whether an Application in a namespace is certainly outside that of Argo CD. */
export function isOtherNamespace(repository: Repository, namespace: string | undefined): namespace is string {
  const own = controllerNamespaces(repository);
  return Boolean(namespace) && own.size > 0 && !own.has(namespace ?? '');
}
