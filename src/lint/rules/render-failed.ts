import { application, localChart, OWN_URL } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { RENDER_RULE, renderFaults } from '../render-faults';

const withValues = (values: string): Record<string, string> => ({
  'web.yaml': application('web', '', `charts/web, helm: { valuesObject: { ${values} } }`),
  ...localChart('charts/web'),
  ...OWN_URL,
});

export const rule: Rule = {
  id: 'render/failed',
  ...RENDER_RULE,
  summary: 'a chart, a kustomization, a deployed file or a Fleet `${ }` that fails for a target',
  fix: 'correct this file, or the values and options that the target passes to it',
  details:
    'The message has all that helm or kustomize printed. A failure that depends on the cluster, such as on its version or on `lookup`, is not a finding: the target is then listed as not checked. If no target names a kustomization, a failure of kustomize itself is info, and a missing file is still an error.',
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
