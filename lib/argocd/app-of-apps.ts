import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { at } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { joinPath } from '../../src/base/tree';
import { type ApplicationOptions, lowerApplicationSpec } from '../../src/engines/argocd/lower/application';
import { withRootRetry } from '../../src/engines/argocd/lower/waves';
import { isPinned } from '../../src/engines/argocd/revisions';
import { syncsByItself } from '../../src/engines/argocd/rolling-sync';
import type { ApplicationDependency, IApplication } from '../dependency';
import { Declaration } from '../internal/declaration';
import { objectsIn } from '../internal/layout';
import { pathPart, requireHome } from '../internal/output-location';
import { OWN_OPTIONS } from '../internal/own-options';
import { FOLDER, type Folder, PLACE } from '../internal/roles';
import { snapshot } from '../internal/snapshot';
import { settingsOf } from '../internal/surroundings';
import { type ArgoProps, addArgoDependencies, declareArgoObject, specProps } from './declare-object';
import { type ArgoNode, ROOT, waitFiles } from './graph';

export interface AppOfAppsProps extends ArgoProps, Omit<ApplicationOptions, 'source' | 'sources' | 'sourceHydrator'> {
  /**
   * What deleting the root, or removing a child, does to the workloads. `orphan` leaves them running, except those of
   * a stack, of a set with its own `generators`, and of a set that deletes in reverse.
   * `cascade` adds Argo CD's finalizer to the root and its children, which tears them down in reverse order.
   * @default that of the root above, else `orphan`
   */
  readonly deletion?: 'orphan' | 'cascade';
  /** @default the app's `branch`, else `HEAD` */
  readonly targetRevision?: string;
}

/** A root Application that syncs the Applications and other objects inside it, in waves. Roots may nest. */
export class AppOfApps extends Chart implements IApplication {
  readonly kind = 'Application';
  readonly name: string;

  constructor(scope: Construct, id: string, given: AppOfAppsProps = {}) {
    const props = snapshot(given);
    const namespace = props.namespace ?? scope.node.scopes.findLast(Chart.isChart)?.namespace ?? 'argocd';
    super(scope, id, { namespace });
    this.name = props.name ?? id;
    const declaration = new Declaration(`AppOfApps ${this.name}`, props.suppress, OWN_OPTIONS.AppOfApps);
    const home = requireHome(scope, declaration);
    const { deletion, targetRevision = home.branch ?? 'HEAD', ...options } = specProps(props);
    const parent = ROOT.nearest(scope);
    const folder: Folder = FOLDER.set(this, {
      declaration,
      construct: this,
      path: pathPart(this.name),
      // Git keeps no empty folder, and Argo CD fails on a missing one.
      extra: (pass) => new Map(objectsIn(pass, folder).length === 0 ? [['.gitkeep', '']] : waitFiles(pass, node)),
    });
    const node: ArgoNode = declareArgoObject(this, props, {
      kind: this.kind,
      declaration,
      cascades: deletion ? deletion === 'cascade' : (parent?.cascades ?? false),
      syncsOwnFolder: !isPinned(targetRevision) && syncsByItself(lowerApplicationSpec(options)),
      lower: (pass) => {
        if (![undefined, 'orphan', 'cascade'].includes(deletion)) {
          pass.complain({
            rule: 'synth/invalid',
            site: at(declaration),
            message: `deletion of ${declaration.subject} is ${quote(deletion)}`,
            fix: "write 'orphan' or 'cascade'",
          });
        }
        const source = { repoURL: home.repoURL, path: joinPath(home.path, folder.path), targetRevision };
        const destination = { namespace: namespace || undefined, ...options.destination };
        const spec = lowerApplicationSpec({ createNamespace: false, ...options, source, destination });
        return { spec: withRootRetry(spec, settingsOf(pass)) };
      },
    });
    ROOT.set(this, node);
    if (!parent) PLACE.set(node.object, { file: folder.path + home.extension, object: node.object });
  }

  /** Only a nested root can wait for something. */
  addDependsOn(...dependencies: ApplicationDependency[]): void {
    addArgoDependencies(this, dependencies);
  }
}
