import { Application, AppOfApps } from 'cdk8s-waves';
import { folder } from './files';
import { clusters, helm, source } from './manifests';
import { synth } from './synth';

export const named = (result, name) => result.rollouts.find((rollout) => rollout.name === name);
export const bundle = (name, rest = {}) => ({ [`${name}/fleet.yaml`]: JSON.stringify({ name, helm, ...rest }) });
export const folderWithInventory = (files, sizes = { dev: 1, prod: 2 }) =>
  folder({ 'waves.yaml': 'inventory: c.yaml', 'c.yaml': JSON.stringify({ clusters: clusters(sizes) }), ...files });
const part = (env, maxUnavailable, name = env) => ({ name, maxUnavailable, clusterSelector: { matchLabels: { env } } });
export const staged = {
  rolloutStrategy: { partitions: [part('dev', 1), part('dev', 0, 'dev-done'), part('prod', '10%')] },
};

export const nestedRoots = () =>
  synth((app) => {
    const root = new AppOfApps(app, 'root');
    const certs = new Application(root, 'certs', { source });
    const data = new AppOfApps(root, 'data', { dependsOn: [certs] });
    new Application(data, 'replica', { source, dependsOn: [new Application(data, 'db', { source })] });
    new Application(root, 'shop', { source, dependsOn: [data] });
  }).root;
