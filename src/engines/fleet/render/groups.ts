// Groups the clusters of a bundle by the options and values that they get.
import { canonical, type Data, groupBy, remember } from '../../../base/data';
import { formatList } from '../../../base/text';
import type { Checkout } from '../../../model/checkout';
import { NO_INVENTORY } from '../../../model/inventory';
import { type RenderFault, type Rendering, stopped, type ValuesLayer } from '../../../model/rendering';
import type { Bundle } from '../bundles';
import { hasOptions, type Member } from '../clusters';
import type { BundleUnit } from '../read-bundles';
import { customizationFinder, customizationsOf, matchFinder } from '../targeting';
import {
  type MergedOptions,
  mergeLayers,
  mergeOptions,
  namedTargetEntries,
  ownOptionsOf,
  storedName,
  valuesByName,
  valuesOf,
  variantsOf,
} from './options';
import { isConstant, valuesExpander } from './templating';

/** Clusters that get the same options. */
interface Variant {
  readonly options: MergedOptions;
  readonly layers: readonly ValuesLayer[];
  readonly members: Member[];
}

/** Those of them that also get the same values, or the same failure. */
export interface Group extends Variant {
  readonly values?: Data;
  readonly failure?: Rendering;
}

export function variantsOfClusters(
  checkout: Checkout,
  { bundle, workspace = [], clusters = [] }: BundleUnit,
): Variant[] {
  const own = ownOptionsOf(bundle);
  const customizations = customizationsOf(bundle);
  // Only `fleet apply` stores values by name.
  const stored = bundle.object ? undefined : valuesByName(checkout, bundle);
  const find = customizationFinder(bundle, workspace);
  // An entry that an alias repeats has its first position.
  const positions = new Map(customizations.map(({ entry }, position) => [entry, position] as const).reverse());
  const lenders = namedTargetEntries(bundle);
  const lendersFor = matchFinder(workspace, lenders);
  const variants = new Map<string, Variant>();
  for (const member of clusters) {
    const indexes = find(member).map((matched) => positions.get(matched) ?? -1);
    // A cluster with no customization gets the values that are stored under the name of the entry which selects it.
    const [firstLender] = indexes.length === 0 ? lendersFor(member) : [];
    const lender = firstLender === undefined ? undefined : (lenders[firstLender].name ?? '');
    const names =
      lender !== undefined && stored?.has(lender)
        ? [lender]
        : indexes.map((index) => storedName(customizations[index].entry, index));
    const variant = remember(variants, `${indexes} ${names}`, () => ({
      options: mergeOptions([own, ...indexes.map((index) => customizations[index])]),
      layers: [
        ...valuesOf(checkout, bundle, own),
        ...(stored
          ? names.flatMap((name) => stored.get(name) ?? [])
          : indexes.flatMap((index) => valuesOf(checkout, bundle, customizations[index]))),
      ],
      members: [],
    }));
    variant.members.push(member);
  }
  return [...variants.values()];
}

export function groupsOf(bundle: Bundle, variant: Variant): Group[] {
  const { layers, options, members } = variant;
  if (isConstant(layers, options)) return [{ ...variant, values: mergeLayers(layers) }];
  const expand = valuesExpander(layers, options, bundle.site);
  const results = members.map((member) => {
    try {
      return { member, values: expand(member.cluster) };
    } catch (error) {
      return { member, failure: stopped(error) };
    }
  });
  const same = groupBy(results, ({ values, failure }) =>
    canonical([values, failure?.unknown, failure?.faults?.[0].message]),
  );
  return [...same.values()].map((group) => ({ ...variant, ...group[0], members: group.map(({ member }) => member) }));
}

/** A template that fails for one cluster stops the bundle on all of them. */
export function templateFaultsOf(groups: readonly Group[], isGuess: boolean): RenderFault[] {
  const failed = groups.flatMap(({ failure, members }) => (failure?.faults ?? []).map((fault) => ({ fault, members })));
  return [...groupBy(failed, ({ fault }) => fault.message).values()].map((same) => {
    const { fault } = same[0];
    const clusters = formatList(same.flatMap(({ members }) => members.map(({ cluster }) => cluster.name)));
    return { ...fault, message: `on ${clusters}, ${fault.message}`, cause: fault.message, isGuess };
  });
}

/** Without an inventory, a bundle can be rendered only if every cluster gets the same. */
export function groupsWithoutClusters(checkout: Checkout, { bundle, targets }: BundleUnit): Group[] {
  const [options] = variantsOf(bundle);
  const layers = valuesOf(checkout, bundle, ownOptionsOf(bundle));
  const customizations = customizationsOf(bundle).filter(({ entry }) => !bundle.object || hasOptions(entry));
  const isUniform = customizations.length === 0 && isConstant(layers, options);
  const failure = isUniform ? undefined : { resources: [], unknown: targets.unknown ?? NO_INVENTORY };
  return [{ options, layers, members: [], values: mergeLayers(layers), failure }];
}
