import { Application, AppOfApps } from 'cdk8s-waves';
import { folder } from './files';
import { clusters, helm, source } from './manifests';
import { synth } from './synth';

export const rolloutNamed = (result, name) => result.rollouts.find((rollout) => rollout.name === name);
export const bundleFiles = (name, rest = {}) => ({ [`${name}/fleet.yaml`]: JSON.stringify({ name, helm, ...rest }) });
export const folderWithInventory = (files, sizes = { dev: 1, prod: 2 }) =>
  folder({ 'waves.yaml': 'inventory: c.yaml', 'c.yaml': JSON.stringify({ clusters: clusters(sizes) }), ...files });
const partition = (env, maxUnavailable, name = env) => ({
  name,
  maxUnavailable,
  clusterSelector: { matchLabels: { env } },
});

/** Fleet partitions that update dev, wait at a barrier, and then update prod. */
export const devThenProd = {
  rolloutStrategy: { partitions: [partition('dev', 1), partition('dev', 0, 'dev-done'), partition('prod', '10%')] },
};

/** A synthesized project: `root` contains certs, `data` and shop, and `data` contains db and replica. */
export const nestedRoots = () =>
  synth((app) => {
    const root = new AppOfApps(app, 'root');
    const certs = new Application(root, 'certs', { source });
    const data = new AppOfApps(root, 'data', { dependsOn: [certs] });
    new Application(data, 'replica', { source, dependsOn: [new Application(data, 'db', { source })] });
    new Application(root, 'shop', { source, dependsOn: [data] });
  }).root;
