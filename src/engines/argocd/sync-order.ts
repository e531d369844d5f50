import { digText } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { SYNC_WAVE } from './kinds';

export const HOOK = 'argocd.argoproj.io/hook';
const PHASES = ['PreSync', 'Sync', 'PostSync'];
const HELM_PHASES: Record<string, string> = {
  'pre-install': 'PreSync',
  'pre-upgrade': 'PreSync',
  'post-install': 'PostSync',
  'post-upgrade': 'PostSync',
};

/** An object in an Application's source, and the annotations that a kustomization adds to it. */
export interface Resource {
  readonly document: Document;
  readonly added?: unknown;
}

function annotationOf({ document, added }: Resource, key: string): string | undefined {
  return digText(added, key) ?? digText(document.raw, 'metadata', 'annotations', key);
}

export function parseWave(text: string | undefined): number | undefined {
  return text !== undefined && /^[-+]?\d{1,18}$/.test(text) ? Number(text) || 0 : undefined;
}

/** When a sync applies an object. `phase` is 0 for PreSync, 1 for Sync and 2 for PostSync. */
export interface Turn {
  readonly phase: number;
  readonly wave: number;
  readonly hook: boolean;
}

/** Undefined for a hook that a successful sync never runs. */
export function turnOf(resource: Resource): Turn | undefined {
  const split = (key: string): string[] | undefined =>
    annotationOf(resource, key)
      ?.split(',')
      .map((name) => name.trim());
  const helm = split('helm.sh/hook')?.filter((name) => name !== 'crd-install');
  const hooks = split(HOOK) ?? (helm?.length ? helm.map((name) => HELM_PHASES[name]) : undefined);
  const phase = hooks ? PHASES.findIndex((name) => hooks.includes(name)) : 1;
  const wave =
    parseWave(annotationOf(resource, SYNC_WAVE)) ?? parseWave(annotationOf(resource, 'helm.sh/hook-weight')) ?? 0;
  return phase < 0 ? undefined : { phase, wave, hook: hooks !== undefined };
}

export function compareTurns(a: Turn, b: Turn): number {
  return a.phase - b.phase || a.wave - b.wave;
}

export function turnText({ phase, wave }: Turn): string {
  return `${phase === 1 ? '' : `${PHASES[phase]} `}wave ${wave}`;
}
