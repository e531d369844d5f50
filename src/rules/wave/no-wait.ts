import type { Rule } from '../rule';
import { program } from '../samples';

export const rule: Rule = {
  id: 'wave/no-wait',
  severity: 'info',
  summary: 'waves between Applications that wait only if Argo CD has a health check for them',
  consequence: 'Argo CD ships no health check for Applications, so without one the waves are only 2 seconds apart.',
  fix: 'install the health check that synth writes to _argocd/ in the output, then set `installed.applicationHealthCheck: true` in waves.yaml',
  upstream: 'Argo CD 3.5.1, `Sync` in gitops-engine/pkg/sync',
  examples: () => [
    {
      files: program(`const root = new waves.AppOfApps(app, 'root');
const db = new waves.Application(root, 'db', { source });
new waves.Application(root, 'api', { source, dependsOn: [db] });`),
      repair: [', dependsOn: [db]', ''],
    },
  ],
};
