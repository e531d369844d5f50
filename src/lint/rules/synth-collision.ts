import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'synth/collision',
  severity: 'error',
  summary: 'two constructs that produce the same object, file or folder',
  consequence: 'One would replace the other.',
  fix: 'give one of them another id or `name`',
  details:
    'Rollouts with the same name in different Charts give only a warning, because they may go to different clusters.',
  upstream: 'Kubernetes, which identifies an object by its kind, namespace and name',
  examples: () => [
    {
      files: program(`new waves.Application(new waves.AppOfApps(app, 'eu'), 'web', { source });
new waves.Application(new waves.AppOfApps(app, 'us'), 'web', { source });`),
      repair: ["'us'), 'web'", "'us'), 'web-us'"],
    },
  ],
  nearMisses: () => [
    {
      why: 'Two Applications have the same id, but `name` gives one of them another name.',
      files: program(`new waves.Application(new waves.AppOfApps(app, 'eu'), 'web', { source });
new waves.Application(new waves.AppOfApps(app, 'us'), 'web', { source, name: 'web-us' });`),
    },
  ],
};
