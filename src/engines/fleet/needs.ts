import { cached, groupBy } from '../../base/data';
import { at, type Site } from '../../base/position';
import { quote } from '../../base/text';
import { meetsAll, requirementsOf, selectorText } from '../../kube/selector';
import { picker } from '../../model/dependency-selector';
import { sharesNamespace } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import { type Bundle, scan } from './bundles';
import { BUNDLE_STATES } from './kinds';
import type { BundleReference } from './types';

/** One entry of `dependsOn`, and the bundles here that it matches. */
export interface ResolvedNeed {
  readonly reference: BundleReference;
  readonly text: string;
  readonly site: Site;
  readonly matches: readonly Bundle[];
}

/** Why Fleet refuses a fleet.yaml with this entry. */
export function referenceFault({ name, selector, acceptedStates = [] }: BundleReference): string | undefined {
  const state = acceptedStates.find((item) => !BUNDLE_STATES.includes(item));
  if (!name && !selector) return 'has neither a name nor a selector';
  return state === undefined ? undefined : `accepts the state ${quote(state)}, which does not exist`;
}

export const resolvedNeeds = cached((repository: Repository) => {
  const bundles = scan(repository).bundles;
  const byName = groupBy(
    bundles.filter(({ named }) => named),
    ({ name }) => name,
  );
  const pick = picker(bundles);
  return cached((bundle: Bundle): ResolvedNeed[] => {
    const { value, document } = bundle.manifest;
    // Separate outputs are separate estates, even where their workspaces share a name.
    const isNear = (other: Bundle): boolean => {
      const [mine, theirs] = [bundle, other].map(({ manifest }) => repository.outputOf(manifest.document.file));
      return sharesNamespace(bundle.namespace, other.namespace) && (!mine || !theirs || mine === theirs);
    };
    return (value.dependsOn ?? []).flatMap((reference, index) => {
      const { name, selector } = reference;
      if (!name && !selector) return [];
      const requirements = requirementsOf(selector);
      const candidates = name
        ? (byName.get(name) ?? []).filter(({ labels }) => meetsAll(requirements, labels))
        : pick({ requirements });
      const text = [name, selector && `bundles with ${selectorText(requirements)}`].filter(Boolean).join(' among ');
      const near = candidates.filter(isNear);
      // A linked folder gives a bundle in each GitRepo that reaches it, and a cluster sees those of its own.
      const own = near.filter(({ gitRepo }) => gitRepo === bundle.gitRepo);
      const matches =
        own.length > 0 && near.every((other) => own.some(({ manifest }) => manifest === other.manifest)) ? own : near;
      return [{ reference, text, site: at(document, 'dependsOn', index), matches }];
    });
  });
});
