import { at } from '../../base/position';
import { chart, INVENTORY } from '../../engines/samples';
import type { Rule } from '../../model/rule';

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
  *compare({ change, owner, kept }) {
    const successor = change.deleted.find(({ cascades, replacedBy }) => cascades && replacedBy)?.replacedBy;
    if (successor && owner.kind === 'FleetBundle' && change.status === 'deleted')
      yield {
        site: at(owner.document),
        message: `the bundle ${owner.name} becomes ${successor}, so Fleet uninstalls it and installs it anew`,
      };
    const renamed = kept.find(
      ([old, now]) =>
        old.release && now.release && old.release !== now.release && (old.cascades || owner.kind !== 'FleetBundle'),
    );
    if (renamed)
      yield {
        site: at(owner.document),
        message: `the Helm release of ${owner.name} goes from ${renamed[0].release} to ${renamed[1].release}`,
      };
  },
};
