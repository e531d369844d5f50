import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'graph/unordered',
  severity: 'error',
  summary: 'a declared dependency that the controller cannot wait for',
  consequence: 'The dependency and the unit that needs it would be deployed at the same time.',
  fix: 'put both under one root, or in one Fleet workspace',
  details: 'A nested root that depends on something gives one warning, because it waits only on a first install.',
  upstream: 'Argo CD 3.5.1, `Sync` in gitops-engine/pkg/sync',
  examples: () => [
    {
      files: program(`const infra = new waves.AppOfApps(app, 'infra');
const db = new waves.Application(infra, 'db', { source });
new waves.Application(new waves.AppOfApps(app, 'shop'), 'api', { source, dependsOn: [db] });`),
      repair: ["new waves.AppOfApps(app, 'shop')", 'infra'],
    },
  ],
  nearMisses: () => [
    {
      why: 'There are two roots, but the Application and its dependency are under the same one.',
      files: program(`const shop = new waves.AppOfApps(app, 'shop');
const db = new waves.Application(shop, 'db', { source });
new waves.Application(shop, 'api', { source, dependsOn: [db] });
new waves.Application(new waves.AppOfApps(app, 'infra'), 'dns', { source });`),
    },
  ],
};
