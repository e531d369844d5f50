import type { Settings } from './settings';

/** The releases whose code the models follow. */
const MODELLED = { argocd: '3.5.1', rollouts: '1.9.1', fleet: '0.16.1' };

export type Controller = keyof typeof MODELLED;

export const CONTROLLER_NAMES: Record<Controller, string> = {
  argocd: 'Argo CD',
  rollouts: 'Argo Rollouts',
  fleet: 'Fleet',
};

export const VERSION = /^v?(\d+\.\d+)(\.\d+)?([-+].*)?$/;

export function versionOf(settings: Settings, controller: Controller): string {
  return settings.versions?.[controller] ?? MODELLED[controller];
}

/** Whether the configured controller is in a semver range. A version such as "3.0" stands for its last patch. */
export function runs(settings: Settings, controller: Controller, range: string): boolean {
  const [, minor, patch = '.999'] = VERSION.exec(versionOf(settings, controller)) ?? [];
  return require('semver/functions/satisfies')(minor + patch, range);
}

/** Whether the configured controller is older than a release. */
export function isOlderThan(settings: Settings, controller: Controller, release: string): boolean {
  return runs(settings, controller, `<${release}`);
}

/** "waves.yaml says that you run 3.1", or what waves assumes if it does not say. */
export function versionSource(settings: Settings, controller: Controller): string {
  const version = versionOf(settings, controller);
  return settings.versions?.[controller]
    ? `waves.yaml says that you run ${version}`
    : `waves assumes ${version}, because waves.yaml gives no version for it`;
}

/** How to tell waves that the controller has the release `since`. */
export function upgradeAdvice(controller: Controller, since: string): string {
  const version = since.replace(/\.0$/, '');
  return `run ${CONTROLLER_NAMES[controller]} ${version} or later, and set \`versions: { ${controller}: "${version}" }\` in waves.yaml`;
}

/** If the configured controller may have changed since the release that waves models, a clause that says so. */
export function newerThanModelled(settings: Settings, controller: Controller): string | undefined {
  const version = versionOf(settings, controller);
  const modelled = MODELLED[controller];
  const [, , patch] = VERSION.exec(version) ?? [];
  // Of the three, only Fleet adds fields in patch releases.
  const lastKnown = controller === 'fleet' && patch ? modelled : modelled.replace(/\d+$/, 'x');
  if (!runs(settings, controller, `>${lastKnown}`)) return undefined;
  return `waves.yaml says that you run ${CONTROLLER_NAMES[controller]} ${version}, which is newer than the ${modelled} that waves models`;
}
