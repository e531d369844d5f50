import { dig } from '../../../../base/data';
import { at } from '../../../../base/position';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { uncompiledField } from '../../../../model/source-editor';
import { APPLICATION } from '../../kinds';

/** Deployed objects with a field or kind that is valid only in the YAML source. */
export function* uncompiledObjects(repository: Repository): Iterable<Report> {
  for (const document of repository.deployed()) {
    const { kind, raw, group, subject } = document;
    if (group !== APPLICATION.group) continue;
    if (kind === 'Application') yield* uncompiledField(document, ['spec', 'dependsOn'], 'Argo CD has no dependsOn');
    if (kind === 'ApplicationSet') yield* uncompiledField(document, ['spec', 'releases'], 'Argo CD has no releases');
    if (kind === 'RolloutStrategy') yield* uncompiledField(document, ['kind'], 'Argo CD has no kind RolloutStrategy');
    if (kind === 'ApplicationSet' && dig(raw, 'spec', 'strategy', 'type') === 'RolloutStrategy')
      yield {
        site: at(document, 'spec', 'strategy', 'type'),
        message: `${subject} refers to a RolloutStrategy, which only waves understands`,
        claims: [['spec', 'strategy']],
      };
  }
}
