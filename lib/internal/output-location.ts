import type { App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { type Declaration, refuse } from './declaration';
import { HOME, type Home } from './roles';

/** For constructs that write a folder and point at it. */
export function requireHome(
  scope: IConstruct,
  declaration: Declaration,
): Home & { readonly repoURL: string; readonly extension: string } {
  const { root } = scope.node;
  const home =
    HOME.of(root) ??
    refuse(
      declaration,
      'writes a folder of its own, which a stock App cannot; create the app with `new GitOpsApp({ repoURL })`',
    );
  const repoURL =
    home.repoURL ??
    refuse(declaration, 'must point at the repository that the output is committed to; give the GitOpsApp a `repoURL`');
  return { ...home, repoURL, extension: (root as App).outputFileExtension };
}

/** A name as one part of a path. An illegal name is reported by itself, and must not lead anywhere meanwhile. */
export function pathPart(name: string): string {
  return String(name).replace(/[^\w.-]|^\./g, '_') || '_';
}
