import { application, localChart, OWN_URL } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { renderFaults } from '../render-faults';

const withValues = (values: string): Record<string, string> => ({
  'web.yaml': application('web', '', `charts/web, helm: { valuesObject: { ${values} } }`),
  ...localChart('charts/web'),
  ...OWN_URL,
});

export const rule: Rule = {
  id: 'render/failed',
  severity: 'error',
  summary: 'a chart, a kustomization, a deployed file or a Fleet `${ }` that fails for a target',
  consequence: 'The controller reports an error, and deploys nothing for the target until that is fixed.',
  fix: 'correct the cause that the message names',
  details:
    'The message has all that helm or kustomize printed. A failure that depends on the cluster, such as on its version or on `lookup`, is not a finding: the target is then listed as not checked. If no target names a kustomization, a failure of kustomize itself is info, and a missing file is still an error.',
  upstream:
    'Argo CD 3.5.1, `GenerateManifests` in reposerver/repository/repository.go; Fleet 0.16.1, internal/bundlereader and internal/helmdeployer',
  placeholders: 'irrelevant',
  onlyWarnsInSynth: true,
  yieldsInFileTo: ['yaml/syntax', 'schema/invalid', 'wave/invalid'],
  examples: () => [{ files: withValues('hostname: example.com'), repair: ['hostname', 'host'] }],
  nearMisses: () => [
    {
      why: 'The chart fails with its default values, but the only Application that uses it sets the value.',
      files: withValues('host: example.com'),
    },
  ],
  check: renderFaults('render/failed'),
};
