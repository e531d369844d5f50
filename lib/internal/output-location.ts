import type { App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Declaration } from './declaration';
import { OUTPUT_LOCATION, type OutputLocation } from './roles';

interface RequiredLocation extends OutputLocation {
  readonly repoURL: string;
  /** The app's extension for manifest files. */
  readonly extension: string;
}

/** For a construct that writes a folder and points a controller at it. Throws if the app cannot say where that is. */
export function requireOutputLocation(scope: IConstruct, declaration: Declaration): RequiredLocation {
  const app = scope.node.root as App;
  const location = OUTPUT_LOCATION.of(app);
  if (!location) {
    throw declaration.error(
      'writes a folder of its own, which a stock App cannot; create the app with `new GitOpsApp({ repoURL })`',
    );
  }
  const { repoURL } = location;
  if (repoURL === undefined || repoURL === null) {
    throw declaration.error(
      'must point at the repository that the output is committed to; give the GitOpsApp a `repoURL`',
    );
  }
  return { ...location, repoURL, extension: app.outputFileExtension };
}

/** Makes a name safe to use as one part of a path. An invalid name gets a finding of its own. */
export function toPathPart(name: string): string {
  return String(name).replace(/[^\w.-]|^\./g, '_') || '_';
}
