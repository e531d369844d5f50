import { APPLICATION_SET, application, broken, CLUSTERS, STAGED_BUNDLE } from '../../engines/samples';
import type { ExampleFiles, Rule } from '../../model/rule';
import { policyReports } from '../policy-reports';

const withPolicy = (demands: string): ExampleFiles => ({
  'clusters.yaml': CLUSTERS,
  'waves.yaml': `inventory: clusters.yaml
policies:
  - { name: prod-is-staged, clusters: { env: prod }, ${demands} }
`,
});

const STAGED = withPolicy('after: { env: canary }, maxBlastRadius: 25%');
const SET = APPLICATION_SET.replace('cluster: dev-1', 'cluster: canary-1');

export const rule: Rule = {
  id: 'policy/violated',
  severity: 'error',
  summary: 'a unit that breaks a policy',
  consequence: 'A release can reach clusters in a way that the policy forbids.',
  fix: 'change the unit so that it keeps the policy',
  details:
    '[Policies](../policies.md) says what each key of a policy means. A finding is a warning if only a race between steps that share a pinned revision breaks the policy. It is info if the clusters or the targets are not known.',
  upstream: 'the models of Argo CD 3.5.1 and Fleet 0.16.1 that `waves simulate` uses',
  placeholders: 'irrelevant',
  examples: () => [
    broken('web/fleet.yaml', STAGED_BUNDLE, 'maxUnavailable: 25%', 'maxUnavailable: 75%', STAGED),
    { files: { 'web.yaml': SET, ...withPolicy('pinned: true') }, repair: ['Revision: main', 'Revision: v1.4.0'] },
  ],
  nearMisses: () => [
    {
      why: 'The percentage is less than one cluster, and a release may always reach one.',
      files: { 'web/fleet.yaml': STAGED_BUNDLE, ...withPolicy('maxBlastRadius: 10%') },
    },
    {
      why: 'The Application deploys only to the cluster of Argo CD, which the policy does not select.',
      files: { 'web.yaml': application('web'), ...withPolicy('gate: true, pinned: true') },
    },
  ],
  check(repository) {
    if (!repository.settings.policies?.length) return [];
    return policyReports(repository);
  },
};
