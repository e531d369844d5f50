import type { Path } from '../../../base/data';
import type { Report } from '../../../model/finding';
import type { Settings } from '../../../model/settings';
import { isOlderThan, newerThanModelled, upgradeAdvice, versionSource } from '../../../model/versions';
import { ARGO_ROLLOUTS } from '../kinds';

/** A validation error: the API server accepts the object, but the controller rejects it. */
export interface Refusal extends Pick<Report, 'consequence' | 'severity' | 'related' | 'about'> {
  readonly path: Path;
  /**
   * The rest of a sentence that starts with the name of the object, such as "has an empty step".
   * It is also the key in users' baselines, so set `about` to the old text if you reword it.
   */
  readonly message: string;
  readonly fix: string;
  /** True if the error is an absent value, which a Kustomize patch could still add. */
  readonly missing?: boolean;
  /** The first version of the controller that accepts this. */
  readonly acceptedSince?: string;
  /** True if the controller does not support this feature, although a later version might. */
  readonly unsupported?: boolean;
}

export const ANALYSIS_FAILS =
  'The analysis ends in an error as soon as it starts, and the controller aborts the update.';

/** Adapts an error to the controller version in waves.yaml. Returns undefined if that version accepts the object. */
export function forVersion(refusal: Refusal, settings: Settings): Refusal | undefined {
  const { acceptedSince, unsupported, fix } = refusal;
  if (acceptedSince) {
    if (!isOlderThan(settings, ARGO_ROLLOUTS, acceptedSince)) return undefined;
    const upgrade = upgradeAdvice(ARGO_ROLLOUTS, acceptedSince);
    return { ...refusal, fix: `${fix}; or ${upgrade} (${versionSource(settings, ARGO_ROLLOUTS)})` };
  }
  if (!unsupported) return refusal;
  const versionNote = newerThanModelled(settings, ARGO_ROLLOUTS);
  if (!versionNote) return refusal;
  return {
    ...refusal,
    severity: 'info',
    message: `${refusal.message}; ${versionNote}`,
    consequence: 'That release may support it. If it does not, the controller marks the Rollout InvalidSpec.',
  };
}
