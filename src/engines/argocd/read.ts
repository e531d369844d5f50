import { dig, digText } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { Edge } from '../../model/edge';
import { liveObjectsNamed } from '../../model/live';
import type { Repository } from '../../model/repository';
import type { Live } from '../../model/status';
import type { Unit } from '../../model/unit';
import { unitWithoutSteps } from '../../model/unit';
import { applicationsOf } from './declared-roots';
import { APPLICATION_DEPLOYER } from './deployer';
import { edgesOfRoots } from './edges';
import { APP_PROJECT, APPLICATION } from './kinds';
import { promotionEdgesOf } from './promotion-edges';
import { rootsOf } from './read-roots';
import { setsOf } from './read-sets';
import { applicationSpecOf } from './specs';
import { LONE_APPLICATION_TYPE, PROJECT_TYPE } from './unit-types';

function readProject(document: Document): Unit {
  const { name, raw } = document;
  return unitWithoutSteps(
    PROJECT_TYPE,
    document,
    () => ({ name, value: { spec: dig(raw, 'spec') }, cascades: false }),
    () => ({ governs: ({ value }) => (digText(value, 'spec', 'project') || 'default') === name }),
  );
}

export function liveApplications(live: Live, name: string): Unit[] {
  return liveObjectsNamed(live, APPLICATION, name).map((document) =>
    unitWithoutSteps(LONE_APPLICATION_TYPE, document, () => ({ name, value: {}, cascades: false })),
  );
}

/** Every Application, as a root or alone, every set and every project. */
export function readArgoCd(repository: Repository): { units: Unit[]; edges: Edge[] } {
  const roots = rootsOf(repository);
  const sets = setsOf(repository);
  const rootsByDocument = new Map(roots.map((root) => [root.document, root]));
  const applications = applicationsOf(repository).map(
    ({ document, value }) =>
      rootsByDocument.get(document) ?? {
        deployer: APPLICATION_DEPLOYER,
        ...unitWithoutSteps(LONE_APPLICATION_TYPE, document, () => applicationSpecOf(repository, value)),
      },
  );
  const projects = repository.objects(APP_PROJECT).map(({ document }) => readProject(document));
  return {
    units: [...applications, ...sets, ...projects],
    edges: [...edgesOfRoots(repository, roots, sets), ...sets.flatMap(promotionEdgesOf)],
  };
}
