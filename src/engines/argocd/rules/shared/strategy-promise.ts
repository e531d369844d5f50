import { at } from '../../../../base/position';
import type { Report } from '../../../../model/finding';
import { identity } from '../../../../model/intent';
import type { Repository } from '../../../../model/repository';
import { SYNC_WAVE } from '../../kinds';
import { rootsOf } from '../../read-roots';
import { compareTurns, turnTextBeside } from '../../sync-order';

/** Children whose sync wave, after any patch, is not later than that of a dependency. */
export function* unorderedChildren(repository: Repository): Iterable<Report> {
  if (!repository.synth || repository.synth.hasRejectedOrder) return;
  for (const { children } of rootsOf(repository)) {
    const siblings = new Map(
      children.map((child) => [identity(child.document.kind, child.document.namespace, child.document.name), child]),
    );
    for (const { document, turn } of children) {
      const dependencies = repository.intentOf(document)?.dependsOn ?? [];
      const lateDependency = dependencies
        .map((key) => siblings.get(key))
        .find((dependency) => dependency && compareTurns(dependency.turn, turn) >= 0);
      if (!lateDependency) continue;
      yield {
        site: at(document, 'metadata', 'annotations', SYNC_WAVE),
        message: `${document.name} is in ${turnTextBeside(turn, lateDependency.turn)}, but depends on ${lateDependency.document.name}, which is in ${turnTextBeside(lateDependency.turn, turn)}`,
        consequence: 'It would not wait for its dependency.',
        fix: `remove the ${SYNC_WAVE} annotation or patch from both, so that their sync waves are computed from dependsOn`,
      };
    }
  }
}
