import { cached } from '../base/data';
import type { Glob } from '../base/glob';
import type { Repository } from '../model/repository';
import type { Unit } from '../model/unit';
import { UnitGraph } from '../model/unit-graph';

/** All the units and edges of a repository, whether the command reports on them or not. */
export const unitGraphOf = cached((repository: Repository): UnitGraph<Unit> => {
  const parts = repository.engines().map((engine) => engine.read(repository));
  return new UnitGraph(
    parts.flatMap(({ units }) => units),
    parts.flatMap(({ edges }) => edges),
  );
});

/** The units with steps that the command's paths and `--only` select. */
export function selectedUnits(repository: Repository, only: Glob): Unit[] {
  const isSelected = ({ document, relatedFiles = [] }: Unit): boolean =>
    repository.selects(document) || relatedFiles.some((path) => repository.isSelected(path));
  return unitGraphOf(repository).planned.filter((unit) => isSelected(unit) && only(unit.name));
}
