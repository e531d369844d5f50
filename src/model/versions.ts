import { remember } from '../base/data';
import type { ControllerInfo } from '../kube/controller';
import type { Settings } from './settings';

export const VERSION = /^v?(\d+\.\d+)(\.\d+)?([-+].*)?$/;

export function versionOf(settings: Settings, controller: ControllerInfo): string {
  return settings.versions?.[controller.id] ?? controller.modelledVersion;
}

/** A version with its patch number. One such as "3.0" stands for its last patch. */
function withPatch(version: string): string {
  const [, minor, patch = '.999'] = VERSION.exec(version) ?? [];
  return minor + patch;
}

/** The answers to the questions that are asked for each object, by version and question. */
const answers = new Map<string, Map<string, boolean>>();

function answerFor(version: string, question: string, find: () => boolean): boolean {
  return remember(
    remember(answers, version, () => new Map()),
    question,
    find,
  );
}

/** Whether the configured controller is in a semver range. */
export function runs(settings: Settings, controller: ControllerInfo, range: string): boolean {
  const version = versionOf(settings, controller);
  return answerFor(version, range, () => require('semver/functions/satisfies')(withPatch(version), range));
}

/** Whether the configured controller is older than a release such as 3.2.0. Every lint asks, so this loads no package. */
export function isOlderThan(settings: Settings, controller: ControllerInfo, release: string): boolean {
  const version = versionOf(settings, controller);
  return answerFor(version, `<${release}`, () => {
    const own = withPatch(version).split('.');
    const differences = release.split('.').map((number, index) => Number(own[index]) - Number(number));
    return (differences.find((difference) => difference !== 0) ?? 0) < 0;
  });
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
