import { resolve } from 'node:path';
import { Construct } from 'constructs';
import { at } from '../src/base/position';
import { checkKeys } from '../src/model/check-keys';
import { addCheck, addManifestChecks } from './internal/checks';
import { checkedId, Declaration } from './internal/declaration';
import { releaseStoreOf } from './internal/environment';
import { copyProps } from './internal/props';
import { RELEASES } from './internal/roles';
import { TEXT } from './internal/shapes';
import { requireTypes } from './internal/type-mistakes';

/** The props of a `Releases`. */
export interface ReleasesProps {
  /**
   * The file that says which release each step runs, relative to the current folder. Commit it. It belongs to one app.
   * @default `releases.yaml`
   */
  readonly file?: string;
}

/**
 * Holds the order of a strategy in Git. Give it as `releases` to any number of ApplicationSets, stacks and bundles,
 * and run `waves promote --init` once for each. It writes no manifest of its own.
 */
export class Releases extends Construct {
  /** The file, as it was given. */
  readonly file: string;

  constructor(scope: Construct, id: string, props: ReleasesProps = {}) {
    super(scope, checkedId('Releases', id));
    const given = copyProps(props);
    const declaration = new Declaration(`Releases ${id}`);
    requireTypes(declaration, given, { file: TEXT });
    this.file = given.file ?? 'releases.yaml';
    const { path } = RELEASES.set(this, { declaration, path: resolve(this.file) });
    addManifestChecks(this);
    addCheck(this, (pass) => {
      checkKeys(given, ['file'], declaration.subject, at(declaration), pass.report);
      releaseStoreOf(pass).read(path, at(declaration));
    });
  }
}
