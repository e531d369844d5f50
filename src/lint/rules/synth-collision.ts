import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'synth/collision',
  severity: 'error',
  summary: 'two constructs that give one object name, file or folder',
  consequence: 'One would replace the other.',
  fix: 'give one of them another id or `name`',
  details: 'Rollouts of one name in different Charts may go to different clusters, so they give only a warning.',
  upstream: 'Kubernetes: one kind, namespace and name is one object',
  examples: () => [
    {
      files: program(`new waves.Application(new waves.AppOfApps(app, 'eu'), 'web', { source });
new waves.Application(new waves.AppOfApps(app, 'us'), 'web', { source });`),
      repair: ["'us'), 'web'", "'us'), 'web-us'"],
    },
  ],
};
