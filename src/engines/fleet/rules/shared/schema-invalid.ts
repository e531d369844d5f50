import { parseDuration } from '../../../../base/duration';
import { at } from '../../../../base/position';
import { nameFault } from '../../../../kube/names';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { finalObjects } from '../../../../model/repository';
import { invalidLabels, invalidText } from '../../../../model/text-faults';
import { GIT_REPO } from '../../kinds';
import { fleetYamls } from '../checked-bundles';

function intervalFault(text: string): string | undefined {
  const isDuration = /^\d/.test(text) && parseDuration(text) !== undefined;
  return isDuration ? undefined : 'is not a duration such as 15s or 1h30m (the largest unit is h)';
}

/** The intervals, bundle names and labels that Fleet rejects. */
export function* invalidFleetText(repository: Repository): Iterable<Report> {
  for (const { document, value } of finalObjects(repository, GIT_REPO)) {
    for (const field of ['pollingInterval', 'imageScanInterval'] as const)
      yield* invalidText(at(document, 'spec', field), field, value.spec?.[field], intervalFault);
  }
  for (const { document, value } of fleetYamls(repository)) {
    yield* invalidText(at(document, 'name'), 'bundle name', value.name || undefined, (name) => nameFault(name, 63));
    yield* invalidLabels(at(document, 'labels'), value.labels);
  }
}
