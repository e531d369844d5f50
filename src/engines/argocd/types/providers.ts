/** One value in a Secret, in the namespace of the set. */
export interface SecretReference {
  /** The name of the Secret. */
  secretName: string;
  /** The key of the value. */
  key: string;
}

/** One value in a ConfigMap, in the namespace of the set. */
export interface ConfigMapReference {
  /** The name of the ConfigMap. */
  configMapName: string;
  /** The key of the value. */
  key: string;
}

export interface TokenAccess {
  /**
   * The URL of the API, for a server of your own.
   * @default the provider's public service
   */
  api?: string;
  /**
   * The access token.
   * @default it does not sign in, so it sees only what is public
   */
  tokenRef?: SecretReference;
}

export interface GitLabAccess extends TokenAccess {
  /**
   * Does not verify the server's TLS certificate.
   * @default false
   */
  insecure?: boolean;
  /**
   * The certificates with which the server is verified.
   * @default the certificates that the controller already trusts
   */
  caRef?: ConfigMapReference;
}

export interface GiteaAccess {
  /** The URL of the Gitea server. */
  api: string;
  /** The organization or user. */
  owner: string;
  /**
   * Does not verify the server's TLS certificate.
   * @default false
   */
  insecure?: boolean;
  /**
   * The access token.
   * @default it does not sign in, so it sees only what is public
   */
  tokenRef?: SecretReference;
}

export interface BitbucketAccess {
  /**
   * Signs in with a user name and a password.
   * @default it uses `bearerToken`, or else does not sign in
   */
  basicAuth?: {
    /** The user name. */
    username: string;
    /** The password. */
    passwordRef: SecretReference;
  };
  /**
   * Signs in with a token.
   * @default it uses `basicAuth`, or else does not sign in
   */
  bearerToken?: {
    /** The token. */
    tokenRef: SecretReference;
  };
}

export interface BitbucketServerAccess extends BitbucketAccess {
  /** The URL of the server's REST API. */
  api: string;
  /** The key of the project. */
  project: string;
  /**
   * Does not verify the server's TLS certificate.
   * @default false
   */
  insecure?: boolean;
  /**
   * The certificates with which the server is verified.
   * @default the certificates that the controller already trusts
   */
  caRef?: ConfigMapReference;
}

export interface PullRequestProviders {
  /**
   * Reads the pull requests from GitHub.
   * @default it uses another provider
   */
  github?: TokenAccess & {
    /** The organization or user. */
    owner: string;
    /** The name of the repository. */
    repo: string;
    /**
     * Keeps only those that have all of these labels.
     * @default any labels
     */
    labels?: string[];
    /**
     * The Secret with the credentials of a GitHub App.
     * @default it uses `tokenRef`
     */
    appSecretName?: string;
  };
  /**
   * Reads the merge requests from GitLab.
   * @default it uses another provider
   */
  gitlab?: GitLabAccess & {
    /** The id or path of the project. */
    project: string;
    /**
     * Keeps only those that have all of these labels.
     * @default any labels
     */
    labels?: string[];
    /**
     * Keeps only the merge requests in this state, such as `opened`.
     * @default every state
     */
    pullRequestState?: string;
  };
  /**
   * Reads the pull requests from Gitea.
   * @default it uses another provider
   */
  gitea?: GiteaAccess & {
    /** The name of the repository. */
    repo: string;
    /**
     * Keeps only those that have all of these labels.
     * @default any labels
     * @since 3.1.0
     */
    labels?: string[];
  };
  /**
   * Reads the pull requests from Bitbucket Cloud.
   * @default it uses another provider
   */
  bitbucket?: BitbucketAccess & {
    /**
     * The URL of the API.
     * @default the provider's public service
     */
    api?: string;
    /** The workspace. */
    owner: string;
    /** The name of the repository. */
    repo: string;
  };
  /**
   * Reads the pull requests from a Bitbucket server of your own.
   * @default it uses another provider
   */
  bitbucketServer?: BitbucketServerAccess & {
    /** The name of the repository. */
    repo: string;
  };
  /**
   * Reads the pull requests from Azure DevOps.
   * @default it uses another provider
   */
  azuredevops?: TokenAccess & {
    /** The organization. */
    organization: string;
    /** The project. */
    project: string;
    /** The name of the repository. */
    repo: string;
    /**
     * Keeps only those that have all of these labels.
     * @default any labels
     */
    labels?: string[];
  };
}

export interface ScmProviders {
  /**
   * Lists the repositories of a GitHub organization.
   * @default it uses another provider
   */
  github?: TokenAccess & {
    /** The organization. */
    organization: string;
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
    /**
     * The Secret with the credentials of a GitHub App.
     * @default it uses `tokenRef`
     */
    appSecretName?: string;
    /**
     * Leaves out archived repositories.
     * @default false
     * @since 3.5.0
     */
    excludeArchivedRepos?: boolean;
  };
  /**
   * Lists the projects of a GitLab group.
   * @default it uses another provider
   */
  gitlab?: GitLabAccess & {
    /** The id or path of the group. */
    group: string;
    /**
     * Keeps only the projects with this topic.
     * @default any topic
     */
    topic?: string;
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
    /**
     * Also lists archived projects.
     * @default false
     * @since 3.5.0
     */
    includeArchivedRepos?: boolean;
    /**
     * Also lists the projects that other groups share with this one.
     * @default true
     */
    includeSharedProjects?: boolean;
    /**
     * Also lists the projects of subgroups.
     * @default false
     */
    includeSubgroups?: boolean;
  };
  /**
   * Lists the repositories of a Gitea organization.
   * @default it uses another provider
   */
  gitea?: GiteaAccess & {
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
    /**
     * Leaves out archived repositories.
     * @default false
     * @since 3.5.0
     */
    excludeArchivedRepos?: boolean;
  };
  /**
   * Lists the repositories of a Bitbucket Cloud workspace.
   * @default it uses another provider
   */
  bitbucket?: {
    /** The workspace. */
    owner: string;
    /** The user to sign in as. */
    user: string;
    /** That user's app password. */
    appPasswordRef: SecretReference;
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
  };
  /**
   * Lists the repositories of a project on a Bitbucket server of your own.
   * @default it uses another provider
   */
  bitbucketServer?: BitbucketServerAccess & {
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
  };
  /**
   * Lists the repositories of an Azure DevOps project.
   * @default it uses another provider
   */
  azureDevOps?: {
    /**
     * The URL of the API, for a server of your own.
     * @default the provider's public service
     */
    api?: string;
    /** The organization. */
    organization: string;
    /** The project. */
    teamProject: string;
    /** The access token. */
    accessTokenRef: SecretReference;
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
  };
  /**
   * Lists repositories in AWS CodeCommit.
   * @default it uses another provider
   */
  awsCodeCommit?: {
    /**
     * The AWS region.
     * @default the region of the controller
     */
    region?: string;
    /**
     * The IAM role to assume.
     * @default the controller's own identity
     */
    role?: string;
    /**
     * Gives one result for each branch of each repository.
     * @default false, so only the default branch is used
     */
    allBranches?: boolean;
    /**
     * Keeps only the repositories that have these tags.
     * @default every repository
     */
    tagFilters?: {
      /** The key of the tag. */
      key: string;
      /**
       * The value of the tag.
       * @default any value
       */
      value?: string;
    }[];
  };
}
