import { json } from './cli';
import { applicationSet } from './manifests';

export const INSTALLED = 'installed: { applicationHealthCheck: true, progressiveSyncs: true }\n';

export const gatedSet = applicationSet('agents', {
  strategy: { type: 'RollingSync', rollingSync: { steps: [{ maxUpdate: 0 }] } },
});

/** The results of `waves simulate`, by the name of each unit. */
export const simulateByName = (root, ...flags) =>
  Object.fromEntries(json(root, 'simulate', ...flags).rollouts.map((item) => [item.name, item]));
