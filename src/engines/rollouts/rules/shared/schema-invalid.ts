import { at } from '../../../../base/position';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { finalObjects } from '../../../../model/repository';
import { invalidText } from '../../../../model/text-faults';
import { ROLLOUT } from '../../kinds';

const RFC_3339_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)$/i;

function timeFault(text: string): string | undefined {
  return RFC_3339_TIME.test(text) ? undefined : 'is not a time such as 2026-01-31T12:00:00Z';
}

export function* invalidRestartTimes(repository: Repository): Iterable<Report> {
  for (const { document, value } of finalObjects(repository, ROLLOUT))
    yield* invalidText(at(document, 'spec', 'restartAt'), 'restartAt', value.spec?.restartAt, timeFault);
}
