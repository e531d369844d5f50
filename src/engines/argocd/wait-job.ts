import { createHash } from 'node:crypto';
import { type Data, defined, digList, digText } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { SYNC_WAVE } from './kinds';
import { HOOK } from './sync-order';

const DEFAULT_IMAGE = 'docker.io/alpine/kubectl:1.34.1';

/**
 * Prints SYNC/HEALTH/PHASE. As in the health check, a failed sync is Obsolete if it was of other revisions or sources
 * than the Application has now, unless it failed in a PostSync hook.
 */
const STATE_TEMPLATE = `{{- $sync := .status.sync }}{{ $phase := or .status.operationState.phase "Succeeded" }}
{{- if and (eq $phase "Failed" "Error") .status.operationState.syncResult }}
  {{- $result := .status.operationState.syncResult }}{{ $obsolete := false }}
  {{- if or $result.sources $sync.comparedTo.sources }}
    {{- if and $result.revisions (ne (print $result.revisions) (print $sync.revisions)) }}{{ $obsolete = true }}{{ end }}
    {{- if ne (print $result.sources) (print $sync.comparedTo.sources) }}{{ $obsolete = true }}{{ end }}
  {{- else }}
    {{- if and $result.revision (ne $result.revision (print $sync.revision)) }}{{ $obsolete = true }}{{ end }}
    {{- if and $result.source.repoURL (ne (print $result.source) (print $sync.comparedTo.source)) }}{{ $obsolete = true }}{{ end }}
  {{- end }}
  {{- range $result.resources }}
    {{- if and (eq (print .syncPhase) "PostSync") .hookPhase (ne (print .status) "SyncFailed") }}{{ $obsolete = false }}{{ end }}
  {{- end }}
  {{- if $obsolete }}{{ $phase = "Obsolete" }}{{ end }}
{{- end }}
{{- if .operation }}{{ $phase = "Running" }}{{ end }}
{{- or .status.sync.status "Unknown" }}/{{ or .status.health.status "Unknown" }}/{{ $phase }}`;

// One read sees sync, health and operation together; separate `kubectl wait` calls could each pass at another time.
const SCRIPT = `template='${STATE_TEMPLATE}'
while :; do
  state=$(kubectl get applications.argoproj.io --namespace "$APP_NAMESPACE" --output "go-template=$template" -- "$APP_NAME")
  case "$state" in Synced/Healthy/Succeeded | Synced/Healthy/Obsolete) exit 0 ;; esac
  echo "waiting for $APP_NAME: \${state:-not found}"
  sleep 5
done
`;

const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** The user id of `nobody`. */
const NOBODY = 65534;

interface ObjectName {
  readonly name: string;
  readonly namespace: string;
}

/** An Application that a root waits for, and how. */
export interface Wait extends ObjectName {
  /** The timeout of one attempt. */
  readonly seconds?: number;
  readonly image?: string;
}

/** The hash keeps the names of different roots, and of shortened Application names, distinct. */
function jobName(wait: Wait, root: ObjectName): string {
  const key = [root.namespace, root.name, wait.namespace, wait.name].join('/');
  const hash = createHash('sha256').update(key).digest('hex').slice(0, 6);
  return `wait-${wait.name.replaceAll('.', '-').slice(0, 45)}-${hash}`;
}

/** A ServiceAccount that can read the one Application, and nothing else. */
function accessObjects(name: string, wait: Wait, root: ObjectName, wave: number): Data[] {
  const metadataIn = (namespace: string) => ({ name, namespace, annotations: { [SYNC_WAVE]: String(wave) } });
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: metadataIn(root.namespace) },
    {
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: 'Role',
      metadata: metadataIn(wait.namespace),
      rules: [{ apiGroups: ['argoproj.io'], resources: ['applications'], resourceNames: [wait.name], verbs: ['get'] }],
    },
    {
      apiVersion: `${RBAC_GROUP}/v1`,
      kind: 'RoleBinding',
      metadata: metadataIn(wait.namespace),
      roleRef: { apiGroup: RBAC_GROUP, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: root.namespace }],
    },
  ];
}

function jobObject(name: string, wait: Wait, root: ObjectName, wave: number): Data {
  const container = {
    name: 'wait',
    image: wait.image ?? DEFAULT_IMAGE,
    command: ['sh', '-c', SCRIPT],
    env: [
      { name: 'APP_NAME', value: wait.name },
      { name: 'APP_NAMESPACE', value: wait.namespace },
    ],
    resources: { requests: { cpu: '10m', memory: '64Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
  const pod = {
    serviceAccountName: name,
    restartPolicy: 'Never',
    securityContext: { runAsNonRoot: true, runAsUser: NOBODY, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [container],
  };
  const annotations = {
    [HOOK]: 'Sync',
    [`${HOOK}-delete-policy`]: 'BeforeHookCreation,HookSucceeded',
    [SYNC_WAVE]: String(wave),
  };
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, namespace: root.namespace, annotations },
    spec: defined({ activeDeadlineSeconds: wait.seconds, template: { spec: pod } }),
  };
}

/** A hook Job that ends when an Application is synced and healthy, and in the wave before it the Job's permissions. */
export function waitObjects(wait: Wait, root: ObjectName, wave: number): { name: string; objects: Data[] } {
  const name = jobName(wait, root);
  return { name, objects: [...accessObjects(name, wait, root, wave - 1), jobObject(name, wait, root, wave)] };
}

/** The name of the Application that a document waits for, if it is one of these Jobs. */
export function awaitedBy({ kind, name, raw }: Document): string | undefined {
  if (kind !== 'Job' || !/^wait-.*-[0-9a-f]{6}$/.test(name)) return undefined;
  const variables = digList(raw, 'spec', 'template', 'spec', 'containers', 0, 'env');
  const variable = variables.find((item) => digText(item, 'name') === 'APP_NAME');
  return digText(variable, 'value');
}
