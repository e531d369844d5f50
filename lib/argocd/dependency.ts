import type { DependencySelector } from '../dependency';

/** An Application, a root, a set or a stack. Only an Application or a root can be waited for. */
export interface IApplication {
  /** The kind of its manifest. */
  readonly kind: 'Application' | 'ApplicationSet';
  /** The name in its manifest. */
  readonly name: string;
}

/** One entry of `dependsOn` on Argo CD. */
export type ApplicationDependency = IApplication | DependencySelector;
