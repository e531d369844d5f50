import { groupBy } from '../../base/data';
import type { SourceReleasing } from '../../model/releasing';
import type { Component } from '../../model/unit';
import type { Generated } from './expand';
import { COMPONENT_LABEL, LEVEL_LABEL } from './frozen-source';

/** The components of a stack. Without releases its manifest has only their levels, so each waits for the level below. */
export function componentsOf(applications: readonly Generated[], releasing?: SourceReleasing): Component[] {
  const labelOf = ({ application }: Generated, key: string): string | undefined => application.metadata.labels?.[key];
  const components = [...groupBy(applications, (one) => labelOf(one, COMPONENT_LABEL))].flatMap(([name, members]) =>
    name === undefined
      ? []
      : { name, level: Number(labelOf(members[0], LEVEL_LABEL)), targets: members.map((member) => member.name) },
  );
  const byLevel = groupBy(components, ({ level }) => level);
  return components.map(({ name, level, targets }) => ({
    name,
    targets,
    after: releasing
      ? (releasing.sources[name]?.dependsOn ?? [])
      : (byLevel.get(level - 1) ?? []).map((other) => other.name),
  }));
}
