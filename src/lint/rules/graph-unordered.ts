import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'graph/unordered',
  severity: 'error',
  summary: 'a declared dependency that the controller cannot wait for',
  consequence: 'Both would be deployed at once.',
  fix: 'put both under one root, or in one Fleet workspace',
  details: 'A nested root that waits for something gives one warning, since it waits only on a first install.',
  upstream: 'Argo CD 3.5.1, `Sync` in gitops-engine/pkg/sync',
  examples: () => [
    {
      files: program(`const infra = new waves.AppOfApps(app, 'infra');
const db = new waves.Application(infra, 'db', { source });
new waves.Application(new waves.AppOfApps(app, 'shop'), 'api', { source, dependsOn: [db] });`),
      repair: ["new waves.AppOfApps(app, 'shop')", 'infra'],
    },
  ],
};
