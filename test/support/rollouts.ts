import { lint } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { folder } from './files';

export const API = 'argoproj.io/v1alpha1';
export const container = { name: 'web', image: 'example/web:1' };
export const pod = (spec = {}, labels = {}) => ({
  metadata: { labels: { app: 'web', ...labels } },
  spec: { containers: [container], ...spec },
});
export const object = (apiVersion, kind, name, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  spec,
});
export const rollout = (spec, metadata = {}) =>
  object(
    API,
    'Rollout',
    'web',
    { selector: { matchLabels: { app: 'web' } }, template: pod(), strategy: { canary: {} }, ...spec },
    metadata,
  );
export const canary = (options, spec = {}) => rollout({ strategy: { canary: options }, ...spec });
export const blueGreen = (options = {}, spec = {}, metadata = {}) =>
  rollout({ strategy: { blueGreen: { activeService: 'web', ...options } }, ...spec }, metadata);
export const routed = (trafficRouting, ...steps) =>
  canary({
    stableService: 'stable',
    canaryService: 'canary',
    trafficRouting: { managedRoutes: [{ name: 'test' }], ...trafficRouting },
    steps,
  });
export const service = (selector, metadata = {}) => object('v1', 'Service', 'web', { selector }, metadata);

export const yaml = (...objects) => objects.map((item) => JSON.stringify(item, null, 1)).join('\n---\n');
export const findings = (files, options = {}) => lint({ cwd: folder(files), ...options }).findings;
export const messagesOf = (files, options = {}) =>
  findings(files, options).map(({ severity, message }) => `${severity}: ${message}`);

/** Adds a test for each row: a message, the objects that cause only that error, and similar objects that are valid. */
export function testErrors(rule, rows) {
  test.each(rows)('%s', (message, wrong, right) => {
    expect(findings({ 'all.yaml': yaml(...[wrong].flat()) })).toMatchObject([
      { rule, severity: 'error', message: expect.stringContaining(message) },
    ]);
    expect(messagesOf({ 'all.yaml': yaml(...[right].flat()) })).toEqual([]);
  });
}

export const ISTIO = { istio: { virtualService: { name: 'web' } } };
export const ALB = { alb: { ingress: 'web', servicePort: 80 } };
