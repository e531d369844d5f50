import type { Path } from '../base/data';
import type { Document } from '../kube/manifest';
import type { Deployer } from './deployer';

/** Where a resource runs. */
export interface Place {
  /** The name of the target, as `waves render` shows it. */
  readonly target: string;
  /** The root above the target. It is set only if another root has a target with the same name. */
  readonly root?: string;
  /** The namespace of its unit. It is set only if nothing else tells that from another unit in the same root. */
  readonly namespace?: string;
}

export function placeText({ target, root, namespace }: Place): string {
  const name = namespace ? `${namespace}/${target}` : target;
  return root ? `${name} (under ${root})` : name;
}

/** One edited field, with its values as they are written. It must not be printed like this. */
export interface ValueEdit {
  readonly path: Path;
  readonly before?: unknown;
  readonly after?: unknown;
  /** A neighbouring field, such as the `name` of a variable, shows that the value is a credential. */
  readonly isMarkedSecret?: boolean;
  /** The items of a list only change places, and the two values are their names. */
  readonly isReordering?: boolean;
}

/** A resource that one target loses, and that another on the same cluster gains. */
export interface Transfer {
  readonly to: Place;
  /** The resource as the new target has it. */
  readonly document?: Document;
  /** The resource is deleted only if the old target prunes it before the new one has taken it over. */
  readonly isRace: boolean;
  /** What the new target still needs in order to take it over, as an instruction. */
  readonly todo?: string;
}

/** What a change does to one resource of one target. */
export interface ResourceEffect {
  readonly change: 'created' | 'changed' | 'pruned' | 'left';
  readonly place: Place;
  /** The name of the target among those of its unit. */
  readonly target: string;
  readonly deployer: Deployer;
  readonly kind: string;
  /** It is without the hash or the random part, if the name has one on both sides. */
  readonly name: string;
  /** It is empty for a kind that has no namespace. */
  readonly namespace: string;
  /** The same for two resources that are one object on a cluster. */
  readonly identity: string;
  readonly before?: Document;
  readonly after?: Document;
  readonly edits: readonly ValueEdit[];
  /** Edits that only follow from others, such as a checksum or the hashed name of a ConfigMap. */
  readonly derivedEdits: readonly ValueEdit[];
  /** The paths of the edits that the API server refuses. */
  readonly refused: readonly Path[];
  /** Why it is left, or why it is deleted although that is a surprise. It follows "because" in a sentence. */
  readonly reason?: string;
  /** It is deleted, and it runs pods or holds data. */
  readonly isLoss: boolean;
  /** It keeps running pods or holding data, although it is gone from Git. */
  readonly isOrphan?: boolean;
  /** The loss rests on something that waves cannot tell, and `reason` says what. */
  readonly isUncertain?: boolean;
  /** It goes because its whole target is deleted or installed again. */
  readonly goesWithTarget: boolean;
  /** Set on the effect in the old target. */
  readonly transfer?: Transfer;
  /** Set on the effect in the new target, unless the resource is certain to be deleted first. */
  readonly isTakenOver?: boolean;
}

/** An image, a chart or a repository that goes from one version to another. */
export interface VersionEdit {
  readonly type: 'image' | 'chart' | 'revision';
  readonly name: string;
  readonly before: string;
  readonly after: string;
}
