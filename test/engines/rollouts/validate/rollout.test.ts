import { describe, expect, test } from 'vitest';
import {
  ALB,
  blueGreen,
  canary,
  container,
  findings,
  ISTIO,
  messagesOf,
  pod,
  rollout,
  routed,
  testErrors,
  yaml,
} from '../../../support/rollouts';

describe('a Rollout on its own', () => {
  const preferred = (weight) => ({ preferredDuringSchedulingIgnoredDuringExecution: { weight } });
  const required = { requiredDuringSchedulingIgnoredDuringExecution: {} };
  const header = (headerValue) => ({ setHeaderRoute: { name: 'test', match: [{ headerName: 'x', headerValue }] } });
  const mirror = (match) => ({ setMirrorRoute: { name: 'test', match: [match] } });
  const fromField = (fieldPath) => ({
    templates: [{ templateName: 'elsewhere' }],
    args: [{ name: 'a', valueFrom: { fieldRef: { fieldPath } } }],
  });
  const inStep = (fieldPath) => canary({ steps: [{ analysis: fromField(fieldPath) }] });
  const withPod = (spec, labels = {}) => rollout({ template: pod(spec, labels) });
  const withContainer = (fields, spec = {}) => withPod({ containers: [{ ...container, ...fields }], ...spec });
  const referring = (workloadRef, template = undefined) => rollout({ template, workloadRef });
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  const mounts = { volumeMounts: [{ name: 'data', mountPath: '/data' }] };

  testErrors('rollout/invalid', [
    ['neither preferred nor required', canary({ antiAffinity: {} }), canary({ antiAffinity: required })],
    [
      'both preferred and required',
      blueGreen({ antiAffinity: { ...required, ...preferred(1) } }),
      blueGreen({ antiAffinity: preferred(1) }),
    ],
    ['anti-affinity weight 101', canary({ antiAffinity: preferred(101) }), canary({ antiAffinity: preferred(100) })],
    ['by prefix, which', routed(ALB, header({ prefix: 'a' })), routed(ISTIO, header({ prefix: 'a' }))],
    ['by exact and regex', routed(ISTIO, header({ exact: 'a', regex: 'b' })), routed(ALB, header({ exact: 'a' }))],
    [
      'no value to match the header "x"',
      routed(ALB, header({ exact: '' })),
      routed(ALB, { setHeaderRoute: { name: 'test' } }),
    ],
    [
      'matches the path by exact and prefix',
      routed(ISTIO, mirror({ path: { exact: '/', prefix: '/' } })),
      routed(ISTIO, mirror({ headers: { x: { exact: 'a', prefix: 'a' } } })),
    ],
    ['no value to match the method', routed(ISTIO, mirror({ method: {} })), routed(ISTIO, mirror({}))],
    ['neither stableIngress nor', routed({ nginx: {} }), routed({ nginx: { stableIngresses: ['a'] } })],
    [
      'both ingress and ingresses',
      routed({ alb: { ...ALB.alb, ingresses: ['b'] } }),
      routed({ alb: { ...ALB.alb, ingresses: [] } }),
    ],
    ['neither virtualService nor', routed({ istio: {} }), routed({ istio: { virtualServices: [{ name: 'a' }] } })],
    ['no mappings', routed({ ambassador: { mappings: [] } }), routed({ ambassador: { mappings: ['a'] } })],
    ['no virtualService for appMesh', routed({ appMesh: {} }), routed({ appMesh: { virtualService: { name: 'a' } } })],
    [
      'both maxSurge and maxUnavailable at 0',
      canary({ maxSurge: '12.5%', maxUnavailable: 0 }),
      canary({ maxSurge: '12%', maxUnavailable: 0 }),
    ],
    ['empty activeService', blueGreen({ activeService: '' }), blueGreen()],
    ['negative minReadySeconds', rollout({ minReadySeconds: -1 }), rollout({ minReadySeconds: 0 })],
    ['negative revisionHistoryLimit', rollout({ revisionHistoryLimit: -1 }), rollout({ revisionHistoryLimit: 0 })],
    ['from "metadata.labels.app"', inStep('metadata.labels.app'), inStep("metadata.labels['app']")],
    [
      'from "metadata.generation"',
      blueGreen({ prePromotionAnalysis: fromField('metadata.generation') }),
      blueGreen({ prePromotionAnalysis: fromField('status.canary.weights.canary.weight') }),
    ],
    ['kind "StatefulSet"', referring({ ...deployment, kind: 'StatefulSet' }), referring(deployment)],
    [
      'both a workloadRef and a template',
      referring(deployment, { metadata: { labels: { app: 'web' } } }),
      referring(deployment, { metadata: {}, spec: { containers: [] } }),
    ],
    ['restartPolicy "Never"', withPod({ restartPolicy: 'Never' }), withPod({ restartPolicy: 'Always' })],
    ['activeDeadlineSeconds', withPod({ activeDeadlineSeconds: 60 }), withPod({ activeDeadlineSeconds: null })],
    ['pod label "version=1+2"', withPod({}, { version: '1+2' }), withPod({}, { version: '$$version$$' })],
    ['"web", which is used twice', withPod({ initContainers: [container] }), withContainer({ name: 'REPLACEME' })],
    ['no image', withContainer({ image: '' }), withContainer({})],
    ['no such volume', withContainer(mounts), withContainer(mounts, { volumes: [{ name: 'data' }] })],
    [
      'longer than 15',
      withContainer({ ports: [{ name: 'prometheus-ports' }] }),
      withContainer({ ports: [{ name: 'prometheus-port' }] }),
    ],
    [
      'both value and valueFrom',
      withContainer({ env: [{ name: 'A', value: 'a', valueFrom: {} }] }),
      withContainer({ env: [{ name: 'A', value: '', valueFrom: {} }] }),
    ],
  ]);

  test('a reference to a field that the cluster might add is a warning', () => {
    const files = (path) => ({ 'all.yaml': yaml(inStep(path)) });
    expect(messagesOf(files('spec.template.metadata.labels.version'))).toEqual([expect.stringMatching(/^warning: /)]);
    for (const path of ['spec.template.spec.containers[0].image', 'spec.replicas', '.metadata.labels.app'])
      expect(messagesOf(files(path))).toEqual([]);
  });

  test('a field that is missing from a base is not an error, because a patch may add it', () => {
    const base = { 'base/all.yaml': yaml(routed({ nginx: {} })), 'base/kustomization.yaml': 'resources: [all.yaml]' };
    expect(messagesOf(base)).toEqual([]);
  });

  test("a finding keeps the subject that users' baselines contain", () => {
    const [{ subject }] = findings({ 'all.yaml': yaml(canary({ steps: [{ pause: { duration: '1d' } }] })) });
    expect(subject).toMatch(/pause.duration: pauses for "1d", which is no duration$/);
  });
});
