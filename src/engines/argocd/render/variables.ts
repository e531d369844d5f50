import { dig } from '../../../base/data';
import type { Checkout } from '../../../model/checkout';
import type { Repository } from '../../../model/repository';
import type { ApplicationSource } from '../types/application';
import { isOtherNamespace } from './repo-server';
import type { ApplicationTarget } from './source';

/** The files under review have no commit yet. A constant also keeps every commit from looking like a change. */
const UNKNOWN_COMMIT = '0'.repeat(40);

/** What Go's `os.Expand` reads as a variable. */
const VARIABLE = /\$(?:\{([^}]*)\}|([*#$@!?\d-]|\w+)|\{)/g;

/** The name by which Argo CD knows an Application. */
export function instanceName(repository: Repository, { name, application }: ApplicationTarget): string {
  const { namespace } = application.metadata;
  return isOtherNamespace(repository, namespace) ? `${namespace}_${name}` : name;
}

/** Returns a function that replaces `$NAME` and `${NAME}` as Argo CD does. A name that it does not offer gives nothing. */
export function substitution(
  repository: Repository,
  target: ApplicationTarget,
  source: ApplicationSource,
  checkout: Checkout | undefined,
): (text: string) => string {
  const variables = (): Record<string, string | undefined> => {
    const { destination, project } = target.application.spec;
    const revision = (source.chart ? source.targetRevision : checkout?.commit) ?? UNKNOWN_COMMIT;
    return {
      $: '$',
      ARGOCD_APP_NAME: instanceName(repository, target),
      ARGOCD_APP_NAMESPACE: destination?.namespace,
      ARGOCD_APP_PROJECT_NAME: project,
      ARGOCD_APP_REVISION: revision,
      ARGOCD_APP_REVISION_SHORT: revision.slice(0, 7),
      ARGOCD_APP_REVISION_SHORT_8: revision.slice(0, 8),
      ARGOCD_APP_SOURCE_PATH: source.path,
      ARGOCD_APP_SOURCE_REPO_URL: source.repoURL,
      ARGOCD_APP_SOURCE_TARGET_REVISION: source.targetRevision,
    };
  };
  return (text) => text.replace(VARIABLE, (_, braced, plain) => String(dig(variables(), braced ?? plain ?? '') ?? ''));
}
