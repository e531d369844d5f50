import type { ControllerInfo } from '../kube/controller';
import type { Settings } from './settings';

export const VERSION = /^v?(\d+\.\d+)(\.\d+)?([-+].*)?$/;

export function versionOf(settings: Settings, controller: ControllerInfo): string {
  return settings.versions?.[controller.id] ?? controller.modelledVersion;
}

/** Whether the configured controller is in a semver range. A version such as "3.0" stands for its last patch. */
export function runs(settings: Settings, controller: ControllerInfo, range: string): boolean {
  const [, minor, patch = '.999'] = VERSION.exec(versionOf(settings, controller)) ?? [];
  return require('semver/functions/satisfies')(minor + patch, range);
}

/** Whether the configured controller is older than a release. */
export function isOlderThan(settings: Settings, controller: ControllerInfo, release: string): boolean {
  return runs(settings, controller, `<${release}`);
}

/** "waves.yaml says that you run 3.1", or what waves assumes if it does not say. */
export function versionSource(settings: Settings, controller: ControllerInfo): string {
  const version = versionOf(settings, controller);
  return settings.versions?.[controller.id]
    ? `waves.yaml says that you run ${version}`
    : `waves assumes ${version}, because waves.yaml gives no version for it`;
}

/** How to tell waves that the controller has the release `since`. */
export function upgradeAdvice(controller: ControllerInfo, since: string): string {
  const version = since.replace(/\.0$/, '');
  return `run ${controller.title} ${version} or later, and set \`versions: { ${controller.id}: "${version}" }\` in waves.yaml`;
}

/** If the configured controller may have changed since the release that waves models, a clause that says so. */
export function newerThanModelled(settings: Settings, controller: ControllerInfo): string | undefined {
  const version = versionOf(settings, controller);
  const modelled = controller.modelledVersion;
  const [, , patch] = VERSION.exec(version) ?? [];
  const lastKnown = controller.addsFieldsInPatches && patch ? modelled : modelled.replace(/\d+$/, 'x');
  if (!runs(settings, controller, `>${lastKnown}`)) return undefined;
  return `waves.yaml says that you run ${controller.title} ${version}, which is newer than the ${modelled} that waves models`;
}
