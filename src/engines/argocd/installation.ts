import { cached } from '../../base/data';
import { at, type Site } from '../../base/position';
import type { Repository } from '../../model/repository';
import { HEALTH_FOLDER, isOutdatedCheck } from './health-check';
import type { ArgoSettings } from './types/settings';

export const PROGRESSIVE_KEY = 'applicationsetcontroller.enable.progressive.syncs';

/** A setting of Argo CD. Not finding it does not show that it is off, so `on` may be undefined. */
export interface Setting {
  readonly on?: boolean;
  /** What shows it to be off. */
  readonly site?: Site;
}

/** Settings may stand in a ConfigMap, a patch, Helm values, a generator or an operator's resource, so this reads text. */
const evidence = cached((repository: Repository) =>
  repository.settingFiles().flatMap((file) => {
    // The check that synth writes is only an offer, until someone installs it.
    const text = `/${file}`.includes(`/${HEALTH_FOLDER}/`) ? '' : (repository.tree.read(file) ?? '');
    return text ? [{ file, text: text.replace(/^\s*#.*/gm, '') }] : [];
  }),
);

const FLAG_OFF = /enable.progressive.syncs["']?\s*(?:[:=]|\n\s*value:)\s*["']?false/i;
const FLAG_ON = /enable.progressive.syncs["']?\s*(?:[:=]|\n\s*value:)\s*["']?true|--enable-progressive-syncs(?!=)/i;

export const progressiveSyncs = cached((repository: Repository): Setting => {
  const declared = argoSettings(repository).installed?.progressiveSyncs;
  if (declared !== undefined) return { on: declared };
  const off = evidence(repository).find(({ text }) => FLAG_OFF.test(text));
  // Both may be true of a repository that serves several installations, or that patches a base.
  if (evidence(repository).some(({ text }) => FLAG_ON.test(text))) return off ? {} : { on: true };
  const map = off && repository.documentsIn(off.file).find(({ name }) => name === 'argocd-cmd-params-cm');
  return off ? { on: false, site: map && at(map, 'data', PROGRESSIVE_KEY) } : {};
});

const HEALTH_CHECK =
  /health\.argoproj\.io_(Application\b|\*)|argoproj\.io\/(Application\b|\*)["']?:\s+health\.lua|resourceHealthChecks[\s\S]*kind:\s*["']?Application\b/;

export const applicationHealth = cached((repository: Repository): Setting & { readonly weak?: boolean } => {
  const declared = argoSettings(repository).installed?.applicationHealthCheck;
  if (declared !== undefined) return { on: declared };
  const checks = evidence(repository).filter(({ text }) => HEALTH_CHECK.test(text));
  if (checks.length > 0) return { on: true, weak: !checks.some(({ text }) => text.includes('Synced')) };
  const map = evidence(repository)
    .flatMap(({ file }) => repository.documentsIn(file))
    .find(({ kind, name }) => kind === 'ConfigMap' && name === 'argocd-cm');
  return map ? { on: false, site: at(map, 'metadata', 'name') } : {};
});

/** The file that installs the health check of an earlier waves release, if one does. */
export function outdatedHealthCheck(repository: Repository): string | undefined {
  return evidence(repository).find(({ text }) => HEALTH_CHECK.test(text) && isOutdatedCheck(text))?.file;
}

/** Whether the repository replaces the health check for ApplicationSets, which can make a wave wait for one. */
export function checksSetHealth(repository: Repository): boolean {
  return evidence(repository).some(({ text }) =>
    /health\.argoproj\.io_ApplicationSet|argoproj\.io\/ApplicationSet["']?:\s+health\.lua/.test(text),
  );
}

/** waves.yaml has passed its schema, which holds these keys too. */
export function argoSettings({ settings }: Repository): ArgoSettings {
  return settings;
}
