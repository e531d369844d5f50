import { Construct } from 'constructs';
import { defined } from '../src/base/data';
import { InputError } from '../src/base/errors';
import { ENGINES } from '../src/engines';
import type { Cluster, ClusterGroup } from '../src/model/inventory';
import { readText } from '../src/repository/disk';
import { readInventory, shortInventory } from '../src/repository/inventory';
import { Declaration, refuse } from './internal/declaration';
import { Pass } from './internal/pass';
import { INVENTORY } from './internal/roles';
import { snapshot } from './internal/snapshot';

export interface InventoryProps {
  /**
   * Argo CD cluster Secrets, Fleet Clusters and ClusterGroups, or the short form; relative to the current folder.
   * Credentials in it are never stored or printed.
   */
  readonly file?: string;
  /** In place of `file`. */
  readonly clusters?: readonly Cluster[];
  readonly groups?: readonly ClusterGroup[];
}

/** The clusters that exist. Synth checks every strategy against them, and stores them for the other commands. */
export class Inventory extends Construct {
  constructor(scope: Construct, id: string, props: InventoryProps) {
    super(scope, id);
    const declaration = new Declaration(`Inventory ${id}`);
    const { file, ...inline } = snapshot(props);
    if ((file === undefined) === (Object.keys(defined(inline)).length === 0))
      refuse(declaration, 'takes either `file` or `clusters`');
    const read = (name: string): string => {
      try {
        return readText(name, `the inventory ${name}`);
      } catch (error) {
        throw new InputError((error as InputError).message, declaration.locate());
      }
    };
    INVENTORY.set(this, {
      declaration,
      load: () =>
        file === undefined ? shortInventory(defined(inline), declaration) : readInventory(file, read(file), ENGINES),
    });
    Pass.invalidate(this);
  }
}
