import { Chart } from 'cdk8s';
import { ApplicationSet, FleetBundle, FleetRepo, Inventory } from 'cdk8s-waves';
import { json, unwrapped, waves } from './cli';
import { clusters, helm, source } from './manifests';
import { synth } from './synth';

export const steps = [
  { name: 'dev', select: { env: 'dev' } },
  { name: 'qa', select: { env: 'qa' }, manual: true },
  { name: 'prod', select: { env: 'prod' }, maxUpdate: '25%' },
];
export const text = (root, ...args) => unwrapped(waves(root, ...args).stdout);
export const first = (root, ...args) => json(root, ...args).rollouts[0];

export const synthWithInventory = (define, inventory = clusters({ dev: 1, qa: 1, prod: 8 })) =>
  synth((app) => {
    new Inventory(app, 'i', { clusters: inventory });
    define(app);
  }).root;
export const set = (props) => (app) =>
  new ApplicationSet(new Chart(app, 'apps'), 'web', { source, strategy: { steps }, ...props });
export const bundle = (props) => (app) =>
  new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy: { steps }, ...props });
