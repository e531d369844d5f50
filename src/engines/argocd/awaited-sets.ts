import type { Document } from '../../kube/manifest';
import type { Repository } from '../../model/repository';
import { runs } from '../../model/versions';
import { progressiveSyncs } from './installation';
import { APPLICATION_SET, ARGO_CD } from './kinds';
import { rollingStepsOf } from './rolling-sync';

/** From Argo CD 3.2 a set that rolls is healthy only once its rollout is done, so a wave waits for it. */
export function isAwaitedSet(repository: Repository, document: Document): boolean {
  return (
    APPLICATION_SET.has(document) &&
    rollingStepsOf(APPLICATION_SET.read(document).value.spec).length > 0 &&
    progressiveSyncs(repository).isOn !== false &&
    (!repository.settings.versions?.argocd || runs(repository.settings, ARGO_CD, '>=3.2.0'))
  );
}
