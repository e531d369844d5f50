// Passes the options of an Application to kustomize as Argo CD does.
import { type Data, digList } from '../../../base/data';
import { quote } from '../../../base/text';
import { entryAt, joinPath } from '../../../base/tree';
import { kustomizationIn } from '../../../kube/kustomize';
import type { Work } from '../../../model/job';
import { type Rendering, stopWith } from '../../../model/rendering';
import { kustomizeBuild } from '../../../render/kustomize/build';
import type { Edit } from '../../../render/kustomize/close';
import { isRemote } from '../../../render/kustomize/remote';
import type { KustomizeSource } from '../types/application';
import { kubeVersionOf } from './helm';
import { buildSettingsOf, lacksSetting } from './repo-server';
import type { LocalSource } from './source';

/** The arguments of each `kustomize edit`, in Argo CD's order. After `--`, no text of the user's can be a flag. */
function editCommandsOf(options: KustomizeSource, substitute: (text: string) => string): string[][] {
  const command = (words: string, values: readonly (string | undefined)[], flags: Data = {}): string[][] => {
    const given = values.flatMap((value) => value || []);
    const setFlags = Object.keys(flags).filter((flag) => flags[flag]);
    return given.length > 0 ? [[...words.split(' '), ...setFlags, '--', ...given]] : [];
  };
  const pairs = (map: Record<string, string> = {}, change: (text: string) => string): string[] =>
    Object.entries(map).map(([key, value]) => `${key}:${change(value)}`);
  const { images = [], replicas = [], commonLabels, commonAnnotations } = options;
  return [
    ...command('set nameprefix', [options.namePrefix]),
    ...command('set namesuffix', [options.nameSuffix]),
    ...command('set image', images.map(substitute)),
    ...command(
      'set replicas',
      replicas.map(({ name, count }) => `${name}=${count}`),
    ),
    ...command('add label', pairs(commonLabels, substitute), {
      '--force': options.forceCommonLabels,
      '--without-selector': options.labelWithoutSelector,
      '--include-templates': options.labelIncludeTemplates,
    }),
    ...command('add annotation', pairs(commonAnnotations, options.commonAnnotationsEnvsubst ? substitute : String), {
      '--force': options.forceCommonAnnotations,
    }),
    ...command('set namespace', [options.namespace]),
  ];
}

/** Patches and components name files, so they are added before the copy is made, and are checked like any other entry. */
function editOf({ source, siteOf, checkout, folder }: LocalSource): Edit | undefined {
  const { patches = [], components = [], ignoreMissingComponents } = source.kustomize ?? {};
  if (patches.length + components.length === 0) return undefined;
  const isKept = (path: string): boolean =>
    !ignoreMissingComponents || isRemote(path) || entryAt(checkout.tree, joinPath(folder, path)) !== undefined;
  return {
    apply(kustomization) {
      const own = digList(kustomization, 'components');
      return {
        ...kustomization,
        patches: [...digList(kustomization, 'patches'), ...patches],
        components: [...own, ...components.filter((path) => isKept(path) && !own.includes(path))],
      };
    },
    siteOf(text) {
      const patch = patches.findIndex(({ path }) => path === text);
      if (patch >= 0) return siteOf('kustomize', 'patches', patch, 'path');
      return components.includes(text) ? siteOf('kustomize', 'components', components.indexOf(text)) : undefined;
    },
  };
}

export function renderKustomize(context: LocalSource): Work<Rendering> {
  const { repository, source, siteOf, checkout, folder, substitute } = context;
  const options = source.kustomize ?? {};
  if (options.version && lacksSetting(repository, `kustomize.path.${options.version}`))
    stopWith({
      rule: 'render/invalid',
      site: siteOf('kustomize', 'version'),
      message: `Argo CD has no kustomize ${quote(options.version)}`,
      fix: `remove \`version\`, or add ${quote(`kustomize.path.${options.version}`)} to argocd-cm`,
    });
  if (!kustomizationIn(checkout.tree, folder))
    stopWith({
      rule: 'render/missing',
      site: siteOf('path'),
      message: `the source has \`kustomize\` options, and ${quote(folder || '.')} has no kustomization.yaml`,
      fix: 'correct the path, or remove `kustomize`',
    });
  return kustomizeBuild({
    checkout,
    folder,
    settings: buildSettingsOf(repository),
    site: siteOf(source.kustomize ? 'kustomize' : 'path'),
    edit: editOf(context),
    editCommands: editCommandsOf(options, substitute),
    kubeVersion: kubeVersionOf(options.kubeVersion, () => siteOf('kustomize', 'kubeVersion')),
    apiVersions: options.apiVersions,
  });
}
