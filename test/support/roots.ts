import { json } from './cli';
import { applicationSet } from './manifests';

export const INSTALLED = 'installed: { applicationHealthCheck: true, progressiveSyncs: true }\n';

export const gatedSet = applicationSet('agents', {
  strategy: { type: 'RollingSync', rollingSync: { steps: [{ maxUpdate: 0 }] } },
});
export const simulated = (root, ...flags) =>
  Object.fromEntries(json(root, 'simulate', ...flags).rollouts.map((item) => [item.name, item]));
