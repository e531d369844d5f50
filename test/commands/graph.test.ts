import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { bundleFiles, folderWithInventory, nestedRoots } from '../support/projects';

describe('graph', () => {
  test('draws declared edges, grouped by sync wave', () => {
    const { nodes, edges } = json(nestedRoots(), 'graph');
    const label = (id) => nodes.find((node) => node.id === id).label;
    expect(edges.map(({ from, to }) => `${label(from)}>${label(to)}`).sort()).toEqual([
      'certs>data',
      'data>db',
      'data>shop',
      'db>replica',
    ]);
    expect(nodes.find((node) => node.label === 'shop').groups).toEqual(['AppOfApps root', 'wave 2']);
  });

  test('marks cycles in both formats', () => {
    const root = folderWithInventory({
      ...bundleFiles('a', { dependsOn: [{ name: 'b' }] }),
      ...bundleFiles('b', { dependsOn: [{ name: 'a' }] }),
      ...bundleFiles('c', { dependsOn: [{ name: 'a' }] }),
    });
    expect(waves(root, 'graph').stdout.match(/== cycle ==>/g)).toHaveLength(2);
    expect(waves(root, 'graph', '--format', 'dot').stdout.match(/label="cycle"/g)).toHaveLength(2);
  });
});
