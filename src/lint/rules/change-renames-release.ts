import { at } from '../../base/position';
import { chart, INVENTORY } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import type { TargetSpec } from '../../model/target';

/** For a controller that uses the name of a release only to render the chart. */
const WHEN_ONLY_RENDERED = {
  consequence:
    'A chart names its resources after the release. So the old ones are pruned, and new ones are created from scratch.',
  fix: 'keep the old name in `helm.releaseName`',
};

export const rule: Rule = {
  id: 'change/renames-release',
  severity: 'warning',
  summary: 'a bundle or Helm release that gets another name',
  consequence:
    'The old Helm release is uninstalled and the new one is installed from scratch. This happens everywhere at once, because limits do not apply to a first install.',
  fix: 'keep the old name: set `name` in fleet.yaml before you move a folder, and do not change `helm.releaseName` or the namespace',
  details:
    'Only `waves diff` reports this. Fleet names a bundle after its GitRepo and its folder, unless fleet.yaml sets `name`.',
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
  nearMisses: () => [
    {
      why: 'The folder of a bundle moves, but its fleet.yaml sets `name`, so the bundle keeps its name.',
      files: { 'new/site/fleet.yaml': chart('web'), 'old/web/fleet.yaml': chart('web'), ...INVENTORY },
    },
  ],
  provesDeletion: true,
  *compare({ unit, status, deleted, kept, compared, resources }) {
    const { targetsAreClusters, words } = unit.type;
    const site = at(unit.document);
    const successor = deleted.find(({ cascades, replacedBy }) => cascades && replacedBy)?.replacedBy;
    if (successor && targetsAreClusters && status === 'deleted')
      yield {
        site,
        message: `the ${words.unit} ${unit.name} becomes ${successor}, so it is uninstalled and then installed again`,
      };
    const losing = new Set(resources.flatMap(({ target, isLoss }) => (isLoss ? target : [])));
    const uninstalls = (old: TargetSpec): boolean => {
      // A unit that keeps its resources also keeps its old Helm release.
      if (targetsAreClusters) return old.cascades;
      // Other controllers only use the name to render, which may give the same resources.
      return !compared.has(old.name) || losing.has(old.name);
    };
    const renamed = kept.find(
      ([old, now]) => old.helmRelease && now.helmRelease && old.helmRelease !== now.helmRelease && uninstalls(old),
    );
    if (!renamed) return;
    const [old, now] = renamed;
    const message = `the Helm release of ${unit.name} changes from ${old.helmRelease} to ${now.helmRelease}`;
    yield targetsAreClusters ? { site, message } : { site: unit.at, message, ...WHEN_ONLY_RENDERED };
  },
};
