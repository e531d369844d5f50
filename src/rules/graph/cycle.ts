import type { Rule } from '../rule';
import { program } from '../samples';

export const rule: Rule = {
  id: 'graph/cycle',
  severity: 'error',
  summary: 'dependencies that form a cycle',
  consequence: 'Each waits for the next, so none of them is ever deployed.',
  fix: 'remove one of these dependencies; what both sides need, such as CRDs, can go in a third that they depend on',
  upstream: 'Fleet 0.16.1, `checkDependency` in internal/cmd/agent/deployer/deployer.go',
  examples: () => [
    {
      files: program(`const root = new waves.AppOfApps(app, 'root');
const db = new waves.Application(root, 'db', { source });
const api = new waves.Application(root, 'api', { source, dependsOn: [db] });
db.addDependsOn(api);`),
      repair: ['db.addDependsOn(api);\n', ''],
    },
  ],
};
