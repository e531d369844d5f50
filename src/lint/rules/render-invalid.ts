import { application, CONFIG_MAP, OWN_URL } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { RENDER_RULE, renderFaults } from '../render-faults';

const withOptions = (options: string): Record<string, string> => ({
  'web.yaml': application('web', '', `web, ${options}`),
  'web/settings.yaml': CONFIG_MAP,
  ...OWN_URL,
});

export const rule: Rule = {
  id: 'render/invalid',
  ...RENDER_RULE,
  summary:
    'a source that the controller refuses or misreads: two tools, an absolute path, a release name that Helm refuses, a chart and its values at different commits of one repository, or a file outside its repository or bundle',
  fix: 'correct the source',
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
