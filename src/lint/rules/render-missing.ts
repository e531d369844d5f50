import { application, CONFIG_MAP, chart, localChart, OWN_URL } from '../../engines/samples';
import type { NearMiss, Rule } from '../../model/rule';
import { RENDER_RULE, renderFaults } from '../render-faults';

export const rule: Rule = {
  id: 'render/missing',
  ...RENDER_RULE,
  summary: 'a path, values file, `$ref` or local chart that is not there',
  fix: 'correct the path, or commit what it names',
  details:
    'A file that Git ignores counts as missing. A path of a GitRepo is a warning if its other paths have bundles, because Fleet then skips it. The finding is info if waves only guesses that the source is this repository. To be sure, give the checkout its Git remote, or map the URL with `repos` in waves.yaml.',
  examples: () => [
    {
      files: { 'web.yaml': application('web', '', 'apps/wbe'), 'apps/web/settings.yaml': CONFIG_MAP, ...OWN_URL },
      repair: ['apps/wbe', 'apps/web'],
    },
    {
      files: {
        'web/fleet.yaml': 'helm: { chart: chart, valuesFiles: [prod.yml] }\n',
        'web/prod.yaml': 'host: example.com\n',
        ...localChart('web/chart'),
      },
      repair: ['prod.yml', 'prod.yaml'],
    },
  ],
  nearMisses: (): NearMiss[] => [
    {
      why: 'The source is at a tag that this checkout does not have, and the path may exist there.',
      files: { 'web.yaml': application('web').replace('main', 'v1.0.0'), ...OWN_URL },
    },
    {
      why: 'The chart comes from a Helm repository, so its name is not a path.',
      files: { 'web/fleet.yaml': chart('web') },
    },
  ],
  check: renderFaults('render/missing'),
};
