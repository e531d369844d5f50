import { formatCount } from '../base/text';
import { namedStepText } from './step';

/** How to show a step that its targets and limit do not describe, such as one weight of a canary. */
export interface StepDescription {
  /** Its cells in the table of `waves plan`, after its number and name. */
  readonly columns: readonly string[];
  /** The text under its name in a graph. */
  readonly caption: string;
  /** The text after its name where `waves diff` lists the order of a change. */
  readonly pace: string;
  /** For the report: the percentage of traffic on the new version, the same in words, and what follows the step. */
  readonly progress: { readonly share: number; readonly text: string; readonly next?: string };
}

/** An engine's own terms for one type of unit. Shared code puts them into its sentences. */
export interface Words {
  /** What such a unit is called in a sentence. */
  readonly unit: string;
  /** What its steps contain, in the singular and the plural. */
  readonly target: string;
  readonly targets: string;
  /** What `waves diff` counts as created, changed or deleted. */
  readonly changedTarget: string;
  /** A step, as a sentence refers to it. */
  readonly step: (name: string) => string;
  /** The pace of a step that has no limit. */
  readonly noLimit: string;
  /** For the `manual` targets: their label in a plan, the verb for what a person does, and what they wait for. */
  readonly manual: {
    readonly label: string;
    readonly verb: string;
    readonly wait: string;
    /** What they need, such as "a manual sync". It follows "these targets need" in a sentence. */
    readonly need: string;
  };
  /** Why the unit that contains this one is still waiting for it. */
  readonly unfinished: string;
  /** Why a target went to another step, if no label or dependency explains it. */
  readonly stepsChanged: string;
  /** The noun for what one of its steps can wait for. */
  readonly awaited: string;
  /** The phrase for such a thing if it is not in the repository. */
  readonly awaitedElsewhere: string;
  /** Why a dependency is never met. It follows "It" in a sentence. */
  readonly neverMet: string;
  /** If set, `waves graph` draws every such unit in one group with this title, by the level of its dependencies. */
  readonly graphGroup?: string;
  /** How to remove a target and keep its resources. */
  readonly keepResources: string;
  /** How to make the deletion of a target leave its resources, as an instruction. */
  readonly protection: string;
  /** What happens to the resources when a target is deleted without them. */
  readonly deletedAlone: string;
  /** Says that some targets are deleted. `targets` is undefined if they cannot be listed. */
  readonly deletion?: (unitName: string, targets: readonly string[] | undefined, isUnitDeleted: boolean) => string;
}

/** An engine overrides the words for which it has terms of its own. */
export const DEFAULT_WORDS: Words = {
  unit: 'unit',
  target: 'target',
  targets: 'targets',
  changedTarget: 'target',
  step: (name) => namedStepText('step', name),
  noLimit: 'all at once',
  manual: {
    label: 'synced by hand',
    verb: 'sync',
    wait: 'a person to sync it, because it is not synced automatically',
    need: 'a manual sync',
  },
  unfinished: 'its own rollout is not done',
  stepsChanged: 'the steps changed',
  awaited: 'target',
  awaitedElsewhere: 'a target outside this repository',
  neverMet: 'deploys nothing',
  keepResources: 'keep it and its name',
  protection: 'first merge a change that keeps its resources',
  deletedAlone: 'leaving the resources running',
};

/** "1 cluster", "2 clusters". */
export function formatTargetCount(words: Words, amount: number): string {
  return formatCount(amount, words.target, words.targets);
}
