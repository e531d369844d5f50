import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { uncompiledField } from '../../../../model/source-editor';
import { CANARY_PATH, ROLLOUT } from '../../kinds';

export function* uncompiledThresholds(repository: Repository): Iterable<Report> {
  for (const { document } of repository.objects(ROLLOUT))
    yield* uncompiledField(document, [...CANARY_PATH, 'progressThreshold'], 'Argo Rollouts has no progressThreshold');
}
