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

/** What a command prints, with wrapped lines joined. */
export const textOutput = (root, ...args) => unwrapped(waves(root, ...args).stdout);

/** The first unit in the JSON output of `plan` or `simulate`. */
export const firstRollout = (root, ...args) => json(root, ...args).rollouts[0];

/** Synthesizes constructs together with an inventory, and returns the folder of the project. */
export const synthWithInventory = (define, inventory = clusters({ dev: 1, qa: 1, prod: 8 })) =>
  synth((app) => {
    new Inventory(app, 'i', { clusters: inventory });
    define(app);
  }).root;
export const stagedSet = (props) => (app) =>
  new ApplicationSet(new Chart(app, 'apps'), 'web', { source, strategy: { steps }, ...props });
export const stagedBundle = (props) => (app) =>
  new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy: { steps }, ...props });
