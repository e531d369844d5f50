import { Chart } from 'cdk8s';
import { ApplicationSet, FleetBundle, FleetRepo } from 'cdk8s-waves';
import { helm, source } from './manifests';
import { synth } from './synth';

export const set = (props) => (app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, ...props });
export const bundle =
  (props, repo = {}) =>
  (app) =>
    new FleetBundle(new FleetRepo(app, 'edge', repo), 'web', { helm, ...props });
export const specOf = (props) => synth(set(props)).read('apps.k8s.yaml').spec;
export const fleetOf = (props, repo) => synth(bundle(props, repo)).read('edge/web/fleet.yaml');
export const step = (name, rest = {}) => ({ name, select: { env: name }, ...rest });
export const canaryFirst = {
  steps: [
    { name: 'canary', select: { env: 'prod', canary: 'true' }, maxUpdate: 1 },
    step('prod', { maxUpdate: '25%' }),
  ],
};
export const limits = (fleet) =>
  fleet.rolloutStrategy.partitions.map(({ name, maxUnavailable }) => [name, maxUnavailable]);
