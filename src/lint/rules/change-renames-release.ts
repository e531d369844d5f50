import { at } from '../../base/position';
import { chart, INVENTORY } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import type { TargetSpec } from '../../model/target';

export const rule: Rule = {
  id: 'change/renames-release',
  severity: 'warning',
  summary: 'a bundle or Helm release that gets another name',
  consequence:
    'The old release is uninstalled and the new one installed from nothing, everywhere at once: no limit holds on a first install.',
  fix: 'keep the old name: set `name` in fleet.yaml before moving a folder, and leave `helm.releaseName` and the namespace as they are',
  details: 'Only `waves diff` reports it. Fleet names a bundle after its GitRepo and folder unless `name` pins it.',
  upstream: 'fleet internal/cmd/cli/apply/apply.go bundleFromDir',
  examples: () => [
    {
      files: {
        'new/web/fleet.yaml': chart('web').replace('name: web', 'name: site'),
        'old/web/fleet.yaml': chart('web'),
        ...INVENTORY,
      },
      repair: ['name: site', 'name: web'],
    },
  ],
  provesDeletion: true,
  *compare({ unit, status, deleted, kept }) {
    const { targetsAreClusters, words } = unit.type;
    const site = at(unit.document);
    const successor = deleted.find(({ cascades, replacedBy }) => cascades && replacedBy)?.replacedBy;
    if (successor && targetsAreClusters && status === 'deleted')
      yield {
        site,
        message: `the ${words.unit} ${unit.name} becomes ${successor}, so it is uninstalled and then installed again`,
      };
    // A unit that is installed on clusters keeps its old release too if it keeps its resources.
    const uninstalls = (old: TargetSpec): boolean => old.cascades || !targetsAreClusters;
    const renamed = kept.find(
      ([old, now]) => old.helmRelease && now.helmRelease && old.helmRelease !== now.helmRelease && uninstalls(old),
    );
    if (!renamed) return;
    const [old, now] = renamed;
    yield { site, message: `the Helm release of ${unit.name} goes from ${old.helmRelease} to ${now.helmRelease}` };
  },
};
