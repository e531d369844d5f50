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

export interface Wait {
  /** The Application that is waited for. */
  readonly name: string;
  readonly namespace: string;
  readonly seconds?: number;
  readonly image?: string;
}

/** A hook Job that ends once an Application is synced and healthy, and the right to read that one Application. */
export function waitObjects(
  wait: Wait,
  root: { readonly name: string; readonly namespace: string },
  wave: number,
): { name: string; objects: Data[] } {
  const digest = createHash('sha256')
    .update([root.namespace, root.name, wait.namespace, wait.name].join('/'))
    .digest('hex')
    .slice(0, 6);
  const name = `wait-${wait.name.replaceAll('.', '-').slice(0, 45)}-${digest}`;
  const metadata = (namespace: string, annotations: object = { [SYNC_WAVE]: String(wave - 1) }): object => ({
    name,
    namespace,
    annotations,
  });
  const rbac = 'rbac.authorization.k8s.io';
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
    securityContext: { runAsNonRoot: true, runAsUser: 65534, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [container],
  };
  const objects = [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: metadata(root.namespace) },
    {
      apiVersion: `${rbac}/v1`,
      kind: 'Role',
      metadata: metadata(wait.namespace),
      rules: [{ apiGroups: ['argoproj.io'], resources: ['applications'], resourceNames: [wait.name], verbs: ['get'] }],
    },
    {
      apiVersion: `${rbac}/v1`,
      kind: 'RoleBinding',
      metadata: metadata(wait.namespace),
      roleRef: { apiGroup: rbac, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: root.namespace }],
    },
    {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: metadata(root.namespace, {
        [HOOK]: 'Sync',
        [`${HOOK}-delete-policy`]: 'BeforeHookCreation,HookSucceeded',
        [SYNC_WAVE]: String(wave),
      }),
      spec: defined({ activeDeadlineSeconds: wait.seconds, template: { spec: pod } }),
    },
  ];
  return { name, objects };
}

/** The name of the Application that a document waits for, if it is one of these Jobs. */
export function awaitedBy({ kind, name, raw }: Document): string | undefined {
  if (kind !== 'Job' || !/^wait-.*-[0-9a-f]{6}$/.test(name)) return undefined;
  const variables = digList(raw, 'spec', 'template', 'spec', 'containers', 0, 'env');
  return digText(
    variables.find((variable) => digText(variable, 'name') === 'APP_NAME'),
    'value',
  );
}
