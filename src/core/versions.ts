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
