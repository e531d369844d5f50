export interface SecretReference {
  secretName: string;
  key: string;
}
export interface ConfigMapReference {
  configMapName: string;
  key: string;
}

export interface TokenAccess {
  api?: string;
  tokenRef?: SecretReference;
}
export interface GitLabAccess extends TokenAccess {
  insecure?: boolean;
  caRef?: ConfigMapReference;
}
export interface GiteaAccess {
  api: string;
  owner: string;
  insecure?: boolean;
  tokenRef?: SecretReference;
}

export interface BitbucketAccess {
  basicAuth?: { username: string; passwordRef: SecretReference };
  bearerToken?: { tokenRef: SecretReference };
}

export interface BitbucketServerAccess extends BitbucketAccess {
  api: string;
  project: string;
  insecure?: boolean;
  caRef?: ConfigMapReference;
}

export interface PullRequestProviders {
  github?: TokenAccess & { owner: string; repo: string; labels?: string[]; appSecretName?: string };
  gitlab?: GitLabAccess & { project: string; labels?: string[]; pullRequestState?: string };
  gitea?: GiteaAccess & {
    repo: string;
    /** @since 3.1.0 */
    labels?: string[];
  };
  bitbucket?: BitbucketAccess & { api?: string; owner: string; repo: string };
  bitbucketServer?: BitbucketServerAccess & { repo: string };
  azuredevops?: TokenAccess & { organization: string; project: string; repo: string; labels?: string[] };
}

export interface ScmProviders {
  github?: TokenAccess & {
    organization: string;
    allBranches?: boolean;
    appSecretName?: string;
    /** @since 3.5.0 */
    excludeArchivedRepos?: boolean;
  };
  gitlab?: GitLabAccess & {
    group: string;
    topic?: string;
    allBranches?: boolean;
    /** @since 3.5.0 */
    includeArchivedRepos?: boolean;
    includeSharedProjects?: boolean;
    includeSubgroups?: boolean;
  };
  gitea?: GiteaAccess & {
    allBranches?: boolean;
    /** @since 3.5.0 */
    excludeArchivedRepos?: boolean;
  };
  bitbucket?: { owner: string; user: string; appPasswordRef: SecretReference; allBranches?: boolean };
  bitbucketServer?: BitbucketServerAccess & { allBranches?: boolean };
  azureDevOps?: {
    api?: string;
    organization: string;
    teamProject: string;
    accessTokenRef: SecretReference;
    allBranches?: boolean;
  };
  awsCodeCommit?: {
    region?: string;
    role?: string;
    allBranches?: boolean;
    tagFilters?: { key: string; value?: string }[];
  };
}
