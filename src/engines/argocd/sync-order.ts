import { cached, digText } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { SYNC_WAVE } from './kinds';

export const HOOK = 'argocd.argoproj.io/hook';
const HELM_HOOK = 'helm.sh/hook';
const HELM_HOOK_WEIGHT = 'helm.sh/hook-weight';

const PHASES = ['PreSync', 'Sync', 'PostSync'];
const SYNC_PHASE = PHASES.indexOf('Sync');
const PHASE_BY_HELM_HOOK: Record<string, string> = {
  'pre-install': 'PreSync',
  'pre-upgrade': 'PreSync',
  'post-install': 'PostSync',
  'post-upgrade': 'PostSync',
};

/** An object in an Application's source. */
export interface Resource {
  readonly document: Document;
  /** The annotations that a kustomization adds to it. They replace its own. */
  readonly commonAnnotations?: Readonly<Record<string, unknown>>;
}

/** When a sync applies an object: first by phase, and within a phase by sync wave. */
export interface Turn {
  /** 0 for PreSync, 1 for Sync and 2 for PostSync. */
  readonly phase: number;
  readonly wave: number;
}

/** A resource that a successful sync applies. */
export interface AppliedResource extends Resource {
  readonly turn: Turn;
}

function annotationOf({ document, commonAnnotations }: Resource, key: string): string | undefined {
  return digText(commonAnnotations, key) ?? digText(document.raw, 'metadata', 'annotations', key);
}

function splitList(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

/** The hook types of a resource, or undefined if it is not a hook. Helm's hooks count only if it has none of Argo CD's. */
export function hookTypesOf(resource: Resource): string[] | undefined {
  const argoHooks = annotationOf(resource, HOOK);
  if (argoHooks !== undefined) return splitList(argoHooks);
  const helmHooks = annotationOf(resource, HELM_HOOK);
  if (helmHooks === undefined) return undefined;
  const names = splitList(helmHooks).filter((name) => name !== 'crd-install');
  return names.length > 0 ? names.map((name) => PHASE_BY_HELM_HOOK[name]) : undefined;
}

/** The number in a sync wave annotation, or undefined if Argo CD cannot read it. */
export function parseWave(text: string | undefined): number | undefined {
  if (text === undefined || !/^[-+]?\d{1,18}$/.test(text)) return undefined;
  // This turns -0 into 0.
  return Number(text) || 0;
}

/** When a sync first applies a resource. It is undefined for a hook that a successful sync never runs. */
export function turnOf(resource: Resource): Turn | undefined {
  const hookTypes = hookTypesOf(resource);
  const phase = hookTypes ? PHASES.findIndex((name) => hookTypes.includes(name)) : SYNC_PHASE;
  if (phase < 0) return undefined;
  const wave = parseWave(annotationOf(resource, SYNC_WAVE)) ?? parseWave(annotationOf(resource, HELM_HOOK_WEIGHT)) ?? 0;
  return { phase, wave };
}

/** The resources that a successful sync applies, each with its turn. Their order does not change. */
export function withTurns(resources: readonly Resource[]): AppliedResource[] {
  const applied: AppliedResource[] = [];
  for (const resource of resources) {
    const turn = turnOf(resource);
    if (turn) applied.push({ document: resource.document, commonAnnotations: resource.commonAnnotations, turn });
  }
  return applied;
}

/** The same, in the order of the sync. Several rules ask for this, and so it is kept. */
export const inSyncOrder = cached((resources: readonly Resource[]): readonly AppliedResource[] =>
  withTurns(resources).sort((a, b) => compareTurns(a.turn, b.turn)),
);

export function compareTurns(a: Turn, b: Turn): number {
  return a.phase - b.phase || a.wave - b.wave;
}

/** For a message about two turns. If their phases differ, it names the Sync phase too. */
export function turnTextBeside(turn: Turn, other: Turn): string {
  return turn.phase === other.phase ? turnText(turn) : `${PHASES[turn.phase]} wave ${turn.wave}`;
}

/** Such as `wave 2` or `PreSync wave 0`. This is also the name of a root's step in JSON output. */
export function turnText({ phase, wave }: Turn): string {
  return phase === SYNC_PHASE ? `wave ${wave}` : `${PHASES[phase]} wave ${wave}`;
}
