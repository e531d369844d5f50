import { application, CONFIG_MAP, OWN_URL } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { renderFaults } from '../render-faults';

const withOptions = (options: string): Record<string, string> => ({
  'web.yaml': application('web', '', `web, ${options}`),
  'web/settings.yaml': CONFIG_MAP,
  ...OWN_URL,
});

export const rule: Rule = {
  id: 'render/invalid',
  severity: 'error',
  summary:
    'a source that the controller refuses or misreads: two tools, an absolute path, a release name that Helm refuses, or a file outside its repository or bundle',
  consequence: 'The controller reports an error, and deploys nothing for the target until that is fixed.',
  fix: 'correct the source',
  upstream:
    'Argo CD 3.5.1, `GenerateManifests` in reposerver/repository/repository.go; Fleet 0.16.1, internal/bundlereader and internal/helmdeployer',
  placeholders: 'irrelevant',
  onlyWarnsInSynth: true,
  yieldsTo: ['schema/invalid', 'schema/unknown-field'],
  examples: () => [
    {
      files: withOptions('directory: { recurse: true }, helm: { releaseName: web }'),
      repair: [', helm: { releaseName: web }', ''],
    },
  ],
  nearMisses: () => [
    {
      why: 'Argo CD removes a tool without options from `source`, so only one is left.',
      files: withOptions('directory: { recurse: true }, helm: {}'),
    },
  ],
  check: renderFaults('render/invalid'),
};
