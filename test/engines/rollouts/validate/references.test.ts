import { ApiObject, Chart } from 'cdk8s';
import { BlueGreenStrategy, Rollout } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { needs } from '../../../support/requirements';
import {
  ALB,
  blueGreen,
  findings,
  messagesOf,
  object,
  pod,
  routed,
  service,
  testErrors,
  yaml,
} from '../../../support/rollouts';
import { failure, synth } from '../../../support/synth';

describe('the objects that a Rollout names', () => {
  const ingress = (backend) =>
    object('networking.k8s.io/v1', 'Ingress', 'web', { rules: [{ http: { paths: [{ backend }] } }] });
  const to = (name) => ({ service: { name } });
  const NGINX = { nginx: { stableIngress: 'web' } };
  const virtualService = (spec, metadata = {}) =>
    object('networking.istio.io/v1', 'VirtualService', 'web', spec, metadata);
  const route = (fields = {}, hosts = ['stable', 'canary.shop.svc']) => ({
    ...fields,
    route: hosts.map((host) => ({ destination: { host } })),
  });
  const istio = (fields, more = {}) => routed({ istio: { virtualService: { name: 'web', ...fields }, ...more } });
  const subsets = { destinationRule: { name: 'web', stableSubsetName: 'old', canarySubsetName: 'new' } };
  const bySubset = (...names) =>
    virtualService({ http: [{ route: names.map((subset) => ({ destination: { host: 'web', subset } })) }] });
  const tls = virtualService({ tls: [route({ match: [{ port: 443, sniHosts: ['a', 'b'] }] })] });
  const tcp = virtualService({ tcp: [route({ match: [{ port: 80 }] }), route({ match: [{ port: 81 }] })] });
  const mapping = (weight) => [
    routed({ ambassador: { mappings: ['web'] } }),
    object('getambassador.io/v2', 'Mapping', 'web', { weight }),
  ];
  const mesh = (...weightedTargets) => [
    routed({ appMesh: { virtualService: { name: 'web' } } }),
    object('appmesh.k8s.aws/v1beta2', 'VirtualService', 'web', {
      provider: { virtualRouter: { virtualRouterRef: { name: 'router' } } },
    }),
    object('appmesh.k8s.aws/v1beta2', 'VirtualRouter', 'router', {
      routes: [{ name: 'main', httpRoute: { action: { weightedTargets } } }],
    }),
  ];
  const managedBy = (name) =>
    service({ app: 'web' }, { annotations: { 'argo-rollouts.argoproj.io/managed-by-rollouts': name } });
  const deployment = (labels) => object('apps/v1', 'Deployment', 'web', { template: pod({}, labels) });
  const byReference = blueGreen(
    {},
    { template: undefined, workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
  );

  testErrors('rollout/invalid', [
    [
      'Service web, which selects tier=front',
      [blueGreen(), service({ app: 'web', tier: 'front' })],
      [blueGreen(), service({ app: 'web', 'rollouts-pod-template-hash': 'abc' })],
    ],
    ['managed by the Rollout "shop"', [blueGreen(), managedBy('shop')], [blueGreen(), managedBy('web')]],
    [
      'which selects tier=back',
      [byReference, deployment({ tier: 'front' }), service({ tier: 'back' })],
      [byReference, service({ tier: 'back' })],
    ],
    ['the pods of Deployment web do not match', [byReference, deployment({ app: 'a' })], [byReference, deployment({})]],
    [
      'no rule that leads to the Service "stable"',
      [routed(NGINX), ingress(to('canary'))],
      [routed(NGINX), ingress({ serviceName: 'stable' })],
    ],
    [
      'no rule that leads to the Service "root"',
      [routed({ alb: { ...ALB.alb, rootService: 'root' } }), ingress(to('stable'))],
      [routed(ALB), ingress(to('stable'))],
    ],
    [
      'no http route named "main"',
      [istio({ routes: ['main'] }), virtualService({ http: [route({ name: 'primary' })] })],
      [istio({}), virtualService({ http: [route({ name: 'primary' })] })],
    ],
    [
      'more than one http route',
      [istio({}), virtualService({ http: [route({ name: 'other' }), route()] })],
      [istio({}), virtualService({ http: [route({ name: 'test' }, ['canary']), route()] })],
    ],
    [
      'does not lead to the Service "canary"',
      [istio({ name: 'web.mesh' }), virtualService({ http: [route({}, ['stable'])] }, { namespace: 'mesh' })],
      [istio({ name: 'web.mesh' }), virtualService({ http: [route({}, ['stable'])] }, { namespace: 'other' })],
    ],
    ['the subset "new"', [istio({}, subsets), bySubset('old')], [istio({}, subsets), bySubset('old', 'new')]],
    ['no http, tls or tcp routes', [istio({}), virtualService({ hosts: ['web'] })], [istio({}), tls]],
    [
      'no tls route that matches exactly the port 443 and a',
      [istio({ tlsRoutes: [{ port: 443, sniHosts: ['a'] }] }), tls],
      [istio({ tlsRoutes: [{ port: 443, sniHosts: ['b', 'a'] }] }), tls],
    ],
    ['more than one tcp route', [istio({}), tcp], [istio({ tcpRoutes: [{ port: 81 }] }), tcp]],
    ['a weight of its own', mapping(10), mapping(0)],
    ['route "main" has 1 target', mesh({}), mesh({}, {})],
  ]);

  const web = yaml(blueGreen());
  const other = yaml(service({ app: 'other' }));
  const pair = { 'app/rollout.yaml': web, 'app/service.yaml': other };
  const resources = 'resources: [rollout.yaml, service.yaml]\n';
  const kustomized = { ...pair, 'app/kustomization.yaml': resources };
  const overlay = (text) => ({ ...kustomized, 'prod/kustomization.yaml': `resources: [../app]\n${text}` });

  test.each([
    ['in the same folder', pair],
    ['in the same kustomization', kustomized],
    ['under an overlay that sets another label', overlay('commonLabels: { env: prod }')],
    ['in each environment', { ...pair, 'dev/rollout.yaml': web, 'dev/service.yaml': yaml(service({ app: 'web' })) }],
  ])('a Service is compared %s', (_, files) => {
    expect(findings(files)).toMatchObject([{ file: 'app/rollout.yaml', related: [{ file: 'app/service.yaml' }] }]);
  });

  test.each([
    ['is in another folder', { 'prod/rollout.yaml': web, 'dev/service.yaml': other }],
    ['has two versions', { ...pair, 'app/service-prod.yaml': yaml(service({ app: 'web' })) }],
    ['may belong to another version of the Rollout', { ...pair, 'app/rollout-dev.yaml': web }],
    ['comes with a workload of its own', { ...pair, 'app/service.yaml': `${other}\n---\n${yaml(deployment({}))}` }],
    ['is in another chart of cdk8s', { 'prod.k8s.yaml': web, 'dev.k8s.yaml': other }],
    [
      'is in another namespace',
      { 'all.yaml': yaml(blueGreen({}, {}, { namespace: 'a' }), service({ app: 'other' }, { namespace: 'b' })) },
    ],
    ['is of Knative', { ...pair, 'app/service.yaml': other.replace('"v1"', '"serving.knative.dev/v1"') }],
    ['is left out of the kustomization', { ...pair, 'app/kustomization.yaml': 'resources: [rollout.yaml]' }],
    ['is patched', overlay('patches: [{ target: { kind: Service }, patch: "[]" }]')],
    ['belongs to a patched Rollout', overlay('patches: [{ target: { kind: Rollout }, patch: "[]" }]')],
    ['gets that label from Kustomize', overlay('labels: [{ pairs: { app: shop }, includeSelectors: true }]')],
    ['has a placeholder', { ...pair, 'app/service.yaml': yaml(service({ app: '$APP_NAME' })) }],
  ])('a Service is not compared if it %s', (_, files) => {
    expect(messagesOf(files, { render: false })).toEqual([]);
  });

  test('names are not compared where Kustomize renames objects', () => {
    const files = { 'all.yaml': yaml(routed(NGINX), ingress(to('prod-stable'))) };
    expect(messagesOf({ ...files, 'kustomization.yaml': 'resources: [all.yaml]\nnamePrefix: prod-' })).toEqual([]);
  });

  test('the objects are compared after their patches', needs('kustomize'), () => {
    const setting = (app) =>
      overlay(
        `patches: [{ target: { kind: Service }, patch: "- { op: replace, path: /spec/selector/app, value: ${app} }" }]`,
      );
    expect(messagesOf(setting('shop'))).toEqual([expect.stringContaining('selects app=shop')]);
    expect(messagesOf(setting('web'))).toEqual([]);
  });

  test('synth compares a Service of the same chart, and not of another', () => {
    const define = (chartOfService) => (app) => {
      const charts = { prod: new Chart(app, 'prod'), dev: new Chart(app, 'dev') };
      new Rollout(charts.prod, 'web', { template: pod(), strategy: new BlueGreenStrategy(app, 'switch', {}) });
      new ApiObject(charts[chartOfService], 'service', service({ app: 'other' }));
    };
    expect(failure(define('prod'))).toContain('selects app=other');
    expect(synth(define('dev')).stderr).not.toContain('rollout/');
  });
});
