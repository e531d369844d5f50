import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Files, Modes } from '../../src/base/tree';
import type { Problem } from '../../src/model/finding';
import type { ClusterGroup, Inventory } from '../../src/model/inventory';
import type { RolloutStrategyProps } from '../../src/model/strategy';
import type { Declaration } from './declaration';
import { type Pass, Role } from './pass';

/** Where the output is committed. */
export interface Home {
  readonly declaration: Declaration;
  readonly repoURL?: string;
  readonly branch?: string;
  /** The output folder in that repository. */
  readonly path: string;
}

/** A construct whose objects go to a folder of their own. */
export interface Folder {
  readonly declaration: Declaration;
  readonly construct: IConstruct;
  /** Within the output folder. */
  readonly path: string;
  /** Its files, beside one for each object. */
  readonly extra?: (pass: Pass) => Files;
  readonly modes?: (pass: Pass) => Modes;
}

export const HOME = new Role<Home>('home');
export const FOLDER = new Role<Folder>('folder');
export const INVENTORY = new Role<{ readonly declaration: Declaration; readonly load: () => Inventory }>('inventory');
export const STRATEGY = new Role<{
  readonly declaration: Declaration;
  readonly props: RolloutStrategyProps;
  readonly path: string;
}>('strategy');
export const GROUPS = new Role<{ readonly groups: (pass: Pass) => readonly ClusterGroup[] }>('groups');

/** On an object: its file within the output folder, where that does not follow from its scope. */
export const PLACE = new Role<{ readonly file: string; readonly object: ApiObject }>('place');
export const SOURCE = new Role<{ readonly declaration: Declaration; readonly directory: string }>('source');

/** On a construct: something that synth should say about it, and that is known when it is created. */
export const REMARK = new Role<Problem>('remark');
