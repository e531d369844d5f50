import type { Rule } from '../rule';
import { program } from '../samples';

export const rule: Rule = {
  id: 'graph/missing',
  severity: 'error',
  summary: 'a dependency or strategy reference that matches nothing',
  consequence: 'What depends on it is deployed without it, or waits for ever.',
  fix: 'correct the name or selector',
  details: 'A selector without `blockOnEmpty` gives a warning.',
  upstream: 'Fleet 0.16.1, `checkDependency` in internal/cmd/agent/deployer/deployer.go',
  examples: () => [
    {
      files: program(`const root = new waves.AppOfApps(app, 'root');
new waves.Application(root, 'database', { source });
new waves.Application(root, 'api', { source, dependsOn: [{ names: ['databse'], blockOnEmpty: true }] });`),
      repair: ['databse', 'database'],
    },
  ],
};
