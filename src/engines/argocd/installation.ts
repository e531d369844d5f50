import { cached } from '../../base/data';
import { at, type Site } from '../../base/position';
import type { Repository } from '../../model/repository';
import { HEALTH_FOLDER, isOutdatedCheck } from './health-check';
import type { ArgoSettings } from './types/settings';

export const PROGRESSIVE_KEY = 'applicationsetcontroller.enable.progressive.syncs';

/** A setting of Argo CD. It may be made outside this repository, so `isOn` is undefined if no file shows it. */
export interface Setting {
  readonly isOn?: boolean;
  /** The place that shows that it is off. */
  readonly site?: Site;
}

export interface HealthCheckSetting extends Setting {
  /** The check looks only at an Application's health, and not at whether it has synced. */
  readonly ignoresSyncStatus?: boolean;
}

const FLAG_OFF = /enable.progressive.syncs["']?\s*(?:[:=]|\n\s*value:)\s*["']?false/i;
const FLAG_ON = /enable.progressive.syncs["']?\s*(?:[:=]|\n\s*value:)\s*["']?true|--enable-progressive-syncs(?!=)/i;
const APPLICATION_HEALTH_CHECK =
  /health\.argoproj\.io_(Application\b|\*)|argoproj\.io\/(Application\b|\*)["']?:\s+health\.lua|resourceHealthChecks[\s\S]*kind:\s*["']?Application\b/;
const SET_HEALTH_CHECK = /health\.argoproj\.io_ApplicationSet|argoproj\.io\/ApplicationSet["']?:\s+health\.lua/;

/**
 * The files that may configure Argo CD, without their comment lines. They are searched as text, because a setting can
 * be in a ConfigMap, a patch, Helm values, a generator or an operator's resource.
 */
export const settingTexts = cached((repository: Repository) =>
  repository.settingFiles().flatMap((file) => {
    // The health check that synth writes has no effect until someone installs it.
    if (`/${file}`.includes(`/${HEALTH_FOLDER}/`)) return [];
    const text = repository.tree.read(file);
    return text ? [{ file, text: text.replace(/^[^\S\r\n]*#.*/gm, '') }] : [];
  }),
);

/** Whether the ApplicationSet controller runs with progressive syncs. */
export const progressiveSyncs = cached((repository: Repository): Setting => {
  const declared = argoSettings(repository).installed?.progressiveSyncs;
  if (declared !== undefined) return { isOn: declared };
  const isTurnedOn = settingTexts(repository).some(({ text }) => FLAG_ON.test(text));
  const turnedOffIn = settingTexts(repository).find(({ text }) => FLAG_OFF.test(text));
  if (!turnedOffIn) return isTurnedOn ? { isOn: true } : {};
  // A repository that serves several installations, or that patches a base, can have both values.
  if (isTurnedOn) return {};
  const configMap = repository.documentsIn(turnedOffIn.file).find(({ name }) => name === 'argocd-cmd-params-cm');
  return { isOn: false, site: configMap && at(configMap, 'data', PROGRESSIVE_KEY) };
});

/** Whether Argo CD has a health check for Applications. */
export const applicationHealth = cached((repository: Repository): HealthCheckSetting => {
  const declared = argoSettings(repository).installed?.applicationHealthCheck;
  if (declared !== undefined) return { isOn: declared };
  const checks = settingTexts(repository).filter(({ text }) => APPLICATION_HEALTH_CHECK.test(text));
  if (checks.length > 0) return { isOn: true, ignoresSyncStatus: !checks.some(({ text }) => text.includes('Synced')) };
  const configMap = settingTexts(repository)
    .flatMap(({ file }) => repository.documentsIn(file))
    .find(({ kind, name }) => kind === 'ConfigMap' && name === 'argocd-cm');
  return configMap ? { isOn: false, site: at(configMap, 'metadata', 'name') } : {};
});

/** The file that installs the health check from an earlier release of waves, if there is one. */
export function outdatedHealthCheck(repository: Repository): string | undefined {
  return settingTexts(repository).find(({ text }) => APPLICATION_HEALTH_CHECK.test(text) && isOutdatedCheck(text))
    ?.file;
}

/** Whether the repository replaces the health check for ApplicationSets, which can make a sync wave wait for one. */
export function checksSetHealth(repository: Repository): boolean {
  return settingTexts(repository).some(({ text }) => SET_HEALTH_CHECK.test(text));
}

/** The settings in waves.yaml. Its schema has already checked the keys that only Argo CD has. */
export function argoSettings({ settings }: Repository): ArgoSettings {
  return settings;
}
