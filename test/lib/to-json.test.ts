import { ApiObject, Lazy, Testing } from 'cdk8s';
import { Application, AppOfApps, GitOpsApp } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { repoURL, source, waveOf } from '../support/manifests';

describe('the next call of toJson reflects', () => {
  const rootWithChildren = () => {
    const root = new AppOfApps(new GitOpsApp({ repoURL, outdir: folder() }), 'root');
    const [db, api] = ['db', 'api'].map((name) => new Application(root, name, { source }));
    return { root, db, api, manifest: (child) => ApiObject.of(child).toJson() };
  };

  test('a child that was removed', () => {
    const { root, api, manifest } = rootWithChildren();
    api.addDependsOn({ names: ['d*'] });
    expect(waveOf(manifest(api))).toBe(1);
    expect(root.node.tryRemoveChild('db')).toBe(true);
    expect(waveOf(manifest(api))).toBe(0);
  });

  test('addLabel, also in the dependency selectors of other constructs', () => {
    const { db, api, manifest } = rootWithChildren();
    api.addDependsOn({ labels: { tier: 'data' } });
    expect([manifest(db).metadata.labels, waveOf(manifest(api))]).toEqual([undefined, 0]);
    ApiObject.of(db).metadata.addLabel('tier', 'data');
    expect([manifest(db).metadata.labels, waveOf(manifest(api))]).toEqual([{ tier: 'data' }, 1]);
  });

  test('node.addDependency', () => {
    const { db, api, manifest } = rootWithChildren();
    expect(waveOf(manifest(api))).toBe(0);
    api.node.addDependency(db);
    expect(waveOf(manifest(api))).toBe(1);
  });

  test('a lazy value', () => {
    let project = 'first';
    const { root, manifest } = rootWithChildren();
    const web = new Application(root, 'web', { source, project: Lazy.any({ produce: () => project }) });
    expect(manifest(web).spec.project).toBe('first');
    project = 'second';
    expect(manifest(web).spec.project).toBe('second');
  });

  test('a mistake that was made after the last call', () => {
    const chart = Testing.chart();
    const web = new Application(chart, 'web', { source });
    chart.toJson();
    ApiObject.of(web).metadata.addLabel('team', 'not a label value');
    expect(() => chart.toJson()).toThrow('not a label value');
  });
});

test('toJson under a plain App reads no other file in the checkout', () => {
  const root = folder({
    'cdk8s.yaml': 'app: WAVES_SYNTH= node main.js\n',
    'other/.waves/state.json': '<<<<<<<',
    'dump.yaml': '#'.repeat(33 * 1024 * 1024),
    'main.js': `const w = require('cdk8s-waves'), k = require('cdk8s');
const chart = new k.Chart(new k.App({ outdir: 'dist' }), 'apps');
new w.Application(chart, 'web', { source: ${JSON.stringify(source)} });
console.log('got', chart.toJson()[0].metadata.name);`,
  });
  expect(waves(root, 'synth').stderr).toContain('got web');
});
