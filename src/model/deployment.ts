import type { Document } from '../kube/manifest';
import type { Labels } from '../kube/types';
import type { Rollout } from './rollout';

/** One thing that a controller keeps running: an Application, a bundle on one cluster, or a Rollout. */
export interface Deployment {
  /** Its name among its owner's targets. */
  readonly name: string;
  /** What the controller is told to run. Deployments that are alike may share one object. */
  readonly value: object;
  readonly labels?: Labels;
  /** Whether deleting it deletes what it runs. */
  readonly cascades: boolean;
  /** What it puts where, so that it is recognized under another name. */
  readonly identity?: string;
  /** Its Helm release, where a new name uninstalls the old one. */
  readonly release?: string;
  /** Its namespace, where a new one makes the controller prune the old. */
  readonly prunedFrom?: string;
  /** The files and folders of this repository that it syncs whenever they change. */
  readonly inputs?: readonly string[];
  /** Set where the controller syncs an edit to `edit` only together with one to `trigger`. */
  readonly lazy?: { readonly trigger: unknown; readonly edit: unknown };
}

/** An object in Git, and the deployments that it stands for. */
export interface Owner {
  readonly kind: 'Application' | 'ApplicationSet' | 'FleetBundle' | 'GitRepo' | 'Rollout';
  readonly name: string;
  readonly namespace?: string;
  readonly document: Document;
  readonly rollout?: Rollout;
  /** Undefined where they cannot be listed; `template` then stands for each of them. */
  readonly deployments?: readonly Deployment[];
  readonly template: Deployment;
  /** Its own fields that are in no deployment. */
  readonly settings?: object;
  /** The fields that choose its targets and their order. */
  readonly targeting?: object;
  /** The field that holds its steps, as written. */
  readonly strategy?: unknown;
  /** What it deploys is in another repository, so an edit to `targeting` has effects that are not in view. */
  readonly opaque?: boolean;
  /** Nothing in view deploys it; it is only taken to be deployed from elsewhere. */
  readonly presumed?: boolean;
  /** It never deletes a deployment that it stops listing. */
  readonly keepsStrays?: boolean;
  /** The root that syncs it, and whether all that this root syncs is in view. */
  readonly parent?: { readonly name: string; readonly complete: boolean };
  /** Files whose content is in its deployments' values. */
  readonly files?: readonly string[];
}

/** The owner of an object that is its own only deployment. */
export function soleOwner(kind: Owner['kind'], document: Document, template: Deployment): Owner {
  return { kind, name: document.name, namespace: document.namespace, document, deployments: [template], template };
}
