import type { Integer, KubernetesObject } from '../../../kube/types';

/** A cluster and namespace that a project allows. Each field is a glob, and a leading `!` negates it. */
export interface ProjectDestination {
  /**
   * The URL of the cluster.
   * @default only `name` selects the cluster
   */
  server?: string;
  /**
   * The name of the cluster.
   * @default only `server` selects the cluster
   */
  name?: string;
  /**
   * The namespace.
   * @default only an Application without a destination namespace matches
   */
  namespace?: string;
}

/** A kind of resource. Both fields are globs. */
export interface ProjectKind {
  /** The API group. An empty text is the core group. */
  group: string;
  /** The kind. */
  kind: string;
}

/** A kind of resource that is in no namespace. */
export interface ProjectClusterKind extends ProjectKind {
  /**
   * A glob for the names of the resources.
   * @default every name
   */
  name?: string;
}

/** A time in which syncs are allowed or denied. */
export interface SyncWindow {
  /**
   * `allow` or `deny`.
   * @default the window is invalid
   */
  kind?: string;
  /**
   * When it opens, as a cron line of five fields.
   * @default the window is invalid
   */
  schedule?: string;
  /**
   * How long it stays open, such as `1h30m`.
   * @default the window is invalid
   */
  duration?: string;
  /**
   * The time zone of the schedule, such as `Europe/Berlin`.
   * @default UTC
   */
  timeZone?: string;
  /**
   * Globs for the names of the Applications that it applies to.
   * @default no Application is selected by name
   */
  applications?: string[];
  /**
   * Globs for the destination namespaces that it applies to.
   * @default no Application is selected by namespace
   */
  namespaces?: string[];
  /**
   * Globs for the names or URLs of the clusters that it applies to.
   * @default no Application is selected by cluster
   */
  clusters?: string[];
  /**
   * Whether an Application must match all of the lists that are given.
   * @default false, so one match is enough
   */
  andOperator?: boolean;
  /**
   * Whether a person may still sync while the window blocks automated syncs.
   * @default false
   */
  manualSync?: boolean;
  /**
   * Whether a sync that has started may finish once the window blocks syncs.
   * @default false
   */
  syncOverrun?: boolean;
  /**
   * Why the window exists, in at most 255 characters.
   * @default no description
   */
  description?: string;
}

/** A set of permissions within a project. */
export interface ProjectRole {
  /** The name of the role. */
  name: string;
  /**
   * What the role is for.
   * @default no description
   */
  description?: string;
  /**
   * Its permissions, as lines of Argo CD's policy format.
   * @default no permissions
   */
  policies?: string[];
  /**
   * The groups of the identity provider that have the role.
   * @default no groups
   */
  groups?: string[];
  /**
   * The tokens that Argo CD has issued for the role.
   * @default no tokens
   */
  jwtTokens?: {
    /** When it was issued, in seconds since 1970. */
    iat: Integer;
    /**
     * When it expires, in seconds since 1970.
     * @default never
     */
    exp?: Integer;
    /**
     * Its id.
     * @default no id
     */
    id?: string;
  }[];
}

/** What the Applications of a project may do. */
export interface AppProjectSpec {
  /**
   * What the project is for, in at most 255 characters.
   * @default no description
   */
  description?: string;
  /**
   * Globs for the repositories that its Applications may read.
   * @default none is allowed
   */
  sourceRepos?: string[];
  /**
   * The namespaces, besides that of Argo CD, that its Applications may be in.
   * @default only the namespace of Argo CD
   */
  sourceNamespaces?: string[];
  /**
   * Where its Applications may deploy to.
   * @default nowhere
   */
  destinations?: ProjectDestination[];
  /**
   * The ServiceAccounts that Argo CD acts as, for each destination.
   * @default Argo CD acts as itself
   */
  destinationServiceAccounts?: {
    /** A glob for the URL of the cluster. */
    server: string;
    /**
     * A glob for the namespace.
     * @default only an Application without a destination namespace matches
     */
    namespace?: string;
    /** The ServiceAccount, as `NAME` or `NAMESPACE:NAME`. */
    defaultServiceAccount: string;
  }[];
  /**
   * Whether its Applications may deploy only to clusters whose Secret names this project.
   * @default false
   */
  permitOnlyProjectScopedClusters?: boolean;
  /**
   * The kinds without a namespace that its Applications may deploy.
   * @default none is allowed
   */
  clusterResourceWhitelist?: ProjectClusterKind[];
  /**
   * The kinds without a namespace that its Applications may not deploy.
   * @default none is refused
   */
  clusterResourceBlacklist?: ProjectClusterKind[];
  /**
   * The namespaced kinds that its Applications may deploy. An empty list allows none.
   * @default all are allowed
   */
  namespaceResourceWhitelist?: ProjectKind[];
  /**
   * The namespaced kinds that its Applications may not deploy.
   * @default none is refused
   */
  namespaceResourceBlacklist?: ProjectKind[];
  /**
   * Turns on the search for resources that no Application owns.
   * @default there is no search
   */
  orphanedResources?: {
    /**
     * Whether an Application gets a warning for such resources in its namespace.
     * @default false
     */
    warn?: boolean;
    /**
     * The resources to leave out.
     * @default none is left out
     */
    ignore?: {
      /**
       * A glob for the API group.
       * @default the core group
       */
      group?: string;
      /**
       * A glob for the kind.
       * @default every kind
       */
      kind?: string;
      /**
       * A glob for the name.
       * @default every name
       */
      name?: string;
    }[];
  };
  /**
   * The roles of the project.
   * @default no roles
   */
  roles?: ProjectRole[];
  /**
   * The GnuPG keys, one of which must have signed a commit.
   * @default commits need no signature
   */
  signatureKeys?: {
    /** The id of the key, in hexadecimal. */
    keyID: string;
  }[];
  /**
   * How the sources of its Applications are verified.
   * @default only `signatureKeys` applies
   */
  sourceIntegrity?: {
    /** For sources in Git. */
    git: {
      /** What is demanded of which repositories. */
      policies: {
        /** The signatures that commits must have. */
        gpg: {
          /** The ids of the keys that may sign. */
          keys: string[];
          /** Which commits must be signed. */
          mode: string;
        };
        /** The repositories that the policy applies to. */
        repos: {
          /** A glob for the URL. */
          url: string;
        }[];
      }[];
    };
  };
  /**
   * The times in which its Applications may or may not sync.
   * @default they may always sync
   */
  syncWindows?: SyncWindow[];
}

/** An Argo CD AppProject. */
export interface AppProjectManifest extends KubernetesObject {
  /** What the Applications of the project may do. */
  spec: AppProjectSpec;
}
