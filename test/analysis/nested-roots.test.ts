import { simulate } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { folder } from '../support/files';
import { child, root, settings } from '../support/order';

test.each([
  [true, { outcome: 'stalled', blocked: ['infra'] }],
  [false, { outcome: 'complete', blocked: [] }],
])('a root waits for the children of a nested root only with the health check (%s)', (applicationHealthCheck, top) => {
  const files = { 'top.yaml': root('top'), 'top/all.yaml': root('infra', 0), 'infra/all.yaml': child('dns', 0) };
  const { rollouts } = simulate({ cwd: folder({ ...settings({ applicationHealthCheck }), ...files }), fail: ['dns'] });
  expect(rollouts).toMatchObject([{ name: 'infra', failed: ['dns'] }, top]);
});
