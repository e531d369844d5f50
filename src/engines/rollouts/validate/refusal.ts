import type { Path } from '../../../base/data';
import type { Report } from '../../../model/finding';
import type { Settings } from '../../../model/settings';
import { isOlderThan, newerThanModelled, upgradeAdvice, versionSource } from '../../../model/versions';
import { ARGO_ROLLOUTS } from '../kinds';

/** Something in an object that the API server accepts and the controller refuses. */
export interface Refusal extends Pick<Report, 'consequence' | 'severity' | 'related' | 'about'> {
  readonly path: Path;
  /** Follows the name of the object: "has an empty step". */
  readonly message: string;
  readonly fix: string;
  /** Something is absent, so a patch could still supply it. */
  readonly missing?: boolean;
  /** The first release of the controller that accepts it. */
  readonly acceptedSince?: string;
  /** It is a limit of what the controller supports, which a later release may lift. */
  readonly unsupported?: boolean;
}

export const FAILED_RUN = 'The analysis ends in an error as soon as it starts, and the controller aborts the update.';

/** What the configured release makes of a refusal. Undefined if that release accepts it. */
export function forVersion(refusal: Refusal, settings: Settings): Refusal | undefined {
  const { acceptedSince, unsupported, fix } = refusal;
  if (acceptedSince) {
    if (!isOlderThan(settings, ARGO_ROLLOUTS, acceptedSince)) return undefined;
    return {
      ...refusal,
      fix: `${fix}; or ${upgradeAdvice(ARGO_ROLLOUTS, acceptedSince)} (${versionSource(settings, ARGO_ROLLOUTS)})`,
    };
  }
  const newer = unsupported && newerThanModelled(settings, ARGO_ROLLOUTS);
  if (!newer) return refusal;
  return {
    ...refusal,
    severity: 'info',
    message: `${refusal.message}; ${newer}`,
    consequence: 'That release may support it. If it does not, the controller marks the Rollout InvalidSpec.',
  };
}
