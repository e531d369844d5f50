import { Chart } from 'cdk8s';
import { ApplicationSet, FleetBundle, FleetRepo } from 'cdk8s-waves';
import { helm, source } from './manifests';
import { synth } from './synth';

export const defineSet = (props) => (app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, ...props });
export const defineBundle =
  (props, repo = {}) =>
  (app) =>
    new FleetBundle(new FleetRepo(app, 'edge', repo), 'web', { helm, ...props });
export const specOf = (props) => synth(defineSet(props)).read('apps.k8s.yaml').spec;
export const fleetYamlOf = (props, repo) => synth(defineBundle(props, repo)).read('edge/web/fleet.yaml');
export const step = (name, rest = {}) => ({ name, select: { env: name }, ...rest });
export const canaryFirst = {
  steps: [
    { name: 'canary', select: { env: 'prod', canary: 'true' }, maxUpdate: 1 },
    step('prod', { maxUpdate: '25%' }),
  ],
};
export const partitionLimits = (fleet) =>
  fleet.rolloutStrategy.partitions.map(({ name, maxUnavailable }) => [name, maxUnavailable]);
