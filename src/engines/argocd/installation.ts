import { cached } from '../../base/data';
import { at, type Site } from '../../base/position';
import type { Workspace } from '../../model/repository';
import { HEALTH_FOLDER, isOutdatedCheck } from './health-check';

export const PROGRESSIVE_KEY = 'applicationsetcontroller.enable.progressive.syncs';

/** Files without any of these say nothing about how Argo CD is set up. */
export const MENTIONS_SETTINGS =
  /argocd-cm|progressive.syncs|resource\.customizations|resourceHealthChecks|resourceCustomizations/i;

/** A setting of Argo CD. Not finding it does not show that it is off, so `on` may be undefined. */
export interface Setting {
  readonly on?: boolean;
  /** What shows it to be off. */
  readonly site?: Site;
}

/** Settings may stand in a ConfigMap, a patch, Helm values, a generator or an operator's resource, so this reads text. */
const evidence = cached((workspace: Workspace) =>
  workspace.settingFiles().flatMap((file) => {
    // The check that synth writes is only an offer, until someone installs it.
    const text = `/${file}`.includes(`/${HEALTH_FOLDER}/`) ? '' : (workspace.tree.read(file) ?? '');
    return text ? [{ file, text: text.replace(/^\s*#.*/gm, '') }] : [];
  }),
);

const FLAG_OFF = /enable.progressive.syncs["']?\s*(?:[:=]|\n\s*value:)\s*["']?false/i;
const FLAG_ON = /enable.progressive.syncs["']?\s*(?:[:=]|\n\s*value:)\s*["']?true|--enable-progressive-syncs(?!=)/i;

export const progressiveSyncs = cached((workspace: Workspace): Setting => {
  const declared = workspace.settings.installed?.progressiveSyncs;
  if (declared !== undefined) return { on: declared };
  const off = evidence(workspace).find(({ text }) => FLAG_OFF.test(text));
  // Both may be true of a repository that serves several installations, or that patches a base.
  if (evidence(workspace).some(({ text }) => FLAG_ON.test(text))) return off ? {} : { on: true };
  const map = off && workspace.documentsIn(off.file).find(({ name }) => name === 'argocd-cmd-params-cm');
  return off ? { on: false, site: map && at(map, 'data', PROGRESSIVE_KEY) } : {};
});

const HEALTH_CHECK =
  /health\.argoproj\.io_(Application\b|\*)|argoproj\.io\/(Application\b|\*)["']?:\s+health\.lua|resourceHealthChecks[\s\S]*kind:\s*["']?Application\b/;

export const applicationHealth = cached((workspace: Workspace): Setting & { readonly weak?: boolean } => {
  const declared = workspace.settings.installed?.applicationHealthCheck;
  if (declared !== undefined) return { on: declared };
  const checks = evidence(workspace).filter(({ text }) => HEALTH_CHECK.test(text));
  if (checks.length > 0) return { on: true, weak: !checks.some(({ text }) => text.includes('Synced')) };
  const map = evidence(workspace)
    .flatMap(({ file }) => workspace.documentsIn(file))
    .find(({ kind, name }) => kind === 'ConfigMap' && name === 'argocd-cm');
  return map ? { on: false, site: at(map, 'metadata', 'name') } : {};
});

/** The file that installs the health check of an earlier waves release, if one does. */
export function outdatedHealthCheck(workspace: Workspace): string | undefined {
  return evidence(workspace).find(({ text }) => HEALTH_CHECK.test(text) && isOutdatedCheck(text))?.file;
}

/** Whether the repository replaces the health check for ApplicationSets, which can make a wave wait for one. */
export function checksSetHealth(workspace: Workspace): boolean {
  return evidence(workspace).some(({ text }) =>
    /health\.argoproj\.io_ApplicationSet|argoproj\.io\/ApplicationSet["']?:\s+health\.lua/.test(text),
  );
}
