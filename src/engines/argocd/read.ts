import type { Edge } from '../../model/edge';
import type { Repository } from '../../model/repository';
import type { Unit } from '../../model/unit';
import { unitWithoutSteps } from '../../model/unit';
import { applicationsOf } from './declared-roots';
import { edgesOfRoots } from './edges';
import { rootsOf } from './read-roots';
import { setsOf } from './read-sets';
import { applicationSpecOf } from './specs';
import { LONE_APPLICATION_TYPE } from './unit-types';

/** Every Application, as a root or alone, and every set. */
export function readArgoCd(repository: Repository): { units: Unit[]; edges: Edge[] } {
  const roots = rootsOf(repository);
  const sets = setsOf(repository);
  const rootsByDocument = new Map(roots.map((root) => [root.document, root]));
  const applications = applicationsOf(repository).map(
    ({ document, value }) =>
      rootsByDocument.get(document) ??
      unitWithoutSteps(LONE_APPLICATION_TYPE, document, () => applicationSpecOf(repository, value)),
  );
  return { units: [...applications, ...sets], edges: edgesOfRoots(repository, roots, sets) };
}
