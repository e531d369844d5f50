// A bundle may have an entry for each of thousands of clusters. Comparing each entry with each cluster, or with each
// other entry, would take too long. So these are found by their traits: a name, a group, or the value of a label.
import { append, unique } from '../../base/data';
import { labelOf, requirementsOf } from '../../kube/selector';
import { satisfiable } from '../../kube/selector-logic';
import type { Member } from './clusters';
import { DISPLAY_NAME } from './kinds';
import type { Target as TargetEntry } from './types';

const nameTrait = (name: string): string => `name ${name}`;
const groupTrait = (name: string): string => `group ${name}`;
const labelTrait = (key: string, value: string): string => `label ${key}=${value}`;

export function traitsOfMember({ cluster: { name, labels }, groups }: Member): string[] {
  return [
    nameTrait(name),
    nameTrait(labelOf(labels, DISPLAY_NAME) ?? name),
    ...groups.map((group) => groupTrait(group.name)),
    ...Object.entries(labels ?? {}).map(([key, value]) => labelTrait(key, value)),
  ];
}

/** An entry matches a cluster only if that has one trait of each of these lists. */
export function neededTraits({ clusterName, clusterGroup, clusterSelector }: TargetEntry): string[][] {
  const lists = requirementsOf(clusterSelector)
    .filter(({ operator }) => operator === 'In')
    .map(({ key, values = [] }) => values.map((value) => labelTrait(key, value)));
  if (clusterName) lists.push([nameTrait(clusterName)]);
  if (clusterGroup) lists.push([groupTrait(clusterGroup)]);
  return lists;
}

/** Finds the items of a list by their traits. It gives positions in that list, in ascending order. */
export class TraitIndex {
  private readonly positions = new Map<string, number[]>();

  constructor(traitsOfItems: readonly (readonly string[])[]) {
    for (const [position, traits] of traitsOfItems.entries())
      for (const trait of new Set(traits)) append(this.positions, trait, position);
  }

  private countWithAny(traits: readonly string[]): number {
    return traits.reduce((count, trait) => count + (this.positions.get(trait)?.length ?? 0), 0);
  }

  withAny(traits: readonly string[]): number[] {
    return unique(traits.flatMap((trait) => this.positions.get(trait) ?? [])).sort((a, b) => a - b);
  }

  /** The list of traits that the fewest items have. */
  rarest(lists: readonly (readonly string[])[]): readonly string[] | undefined {
    return lists.toSorted((a, b) => this.countWithAny(a) - this.countWithAny(b)).at(0);
  }
}

/** Stands for the traits of an entry that needs none. */
const ANY = '';

/** Finds the entries of a list that may be wider or narrower than one of them. It may give more, and never fewer. */
export class EntryIndex {
  private readonly byEveryTrait: TraitIndex;
  private readonly byRarestTraits: TraitIndex;

  constructor(private readonly entries: readonly TargetEntry[]) {
    const needed = entries.map(neededTraits);
    // A selector that nothing can meet is narrower than every other.
    this.byEveryTrait = new TraitIndex(needed.map((lists, at) => (this.isImpossible(at) ? [ANY] : lists.flat())));
    this.byRarestTraits = new TraitIndex(
      needed.map((lists) => {
        const rarest = this.byEveryTrait.rarest(lists);
        return rarest?.length ? rarest : [ANY];
      }),
    );
  }

  private isImpossible(position: number): boolean {
    return !satisfiable(requirementsOf(this.entries[position].clusterSelector));
  }

  /** The entries before `position` that may match a cluster. */
  mayMatch(member: Member, position: number): number[] {
    return this.byRarestTraits.withAny([ANY, ...traitsOfMember(member)]).filter((other) => other < position);
  }

  /** The entries before `position` that may match every cluster that the one there could. */
  mayBeWider(position: number): number[] {
    if (this.isImpossible(position)) return [...Array(position).keys()];
    const traits = neededTraits(this.entries[position]).flat();
    return this.byRarestTraits.withAny([ANY, ...traits]).filter((other) => other < position);
  }

  /** The entries before `position` whose clusters the one there may all match. */
  mayBeNarrower(position: number): number[] {
    const rarest = this.byEveryTrait.rarest(neededTraits(this.entries[position]));
    if (!rarest) return [...Array(position).keys()];
    return this.byEveryTrait.withAny([ANY, ...rarest]).filter((other) => other < position);
  }
}
