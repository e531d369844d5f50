import { describe, expect, test } from 'vitest';
import { applicationNames, expand } from '../../../support/expand';
import { folder } from '../../../support/files';
import { applicationSet, clusters, repoURL } from '../../../support/manifests';

describe('`values` in the second child of a matrix', () => {
  const outer = { list: { elements: [{ app: 'shop' }] } };
  const matrix = (...generators) => ({ matrix: { generators } });
  const merge = (key, ...generators) => ({ merge: { mergeKeys: [key], generators } });
  const none = { list: { elements: [] } };
  const onClusters = (values) => ({ clusters: { selector: { matchLabels: { env: 'dev' } }, values } });
  const values = { outer: '{{.app}}', own: '{{.name}}' };

  function result(second, { name = '{{.values.outer}}-{{.values.own}}', ...options } = {}) {
    const root = folder({
      'web.yaml': applicationSet('web', { generators: [matrix(outer, second)], metadata: { name }, ...options }),
      'clusters.yaml': JSON.stringify({ clusters: clusters({ dev: 1 }) }),
      'apps/cart/README': '',
    });
    const [set] = expand(root, '--inventory', 'clusters.yaml', '--repo', `${repoURL}=.`);
    return set.error ?? applicationNames(set);
  }

  const strict = { goTemplateOptions: ['missingkey=error'] };
  const inGit = {
    git: {
      repoURL,
      revision: 'HEAD',
      directories: [{ path: 'apps/*' }],
      values: { ...values, own: '{{.path.basename}}' },
    },
  };

  test.each([
    ['clusters in a merge', merge('name', onClusters(values), none), 'shop-dev-1'],
    ['the override of a merge', merge('name', onClusters({}), onClusters(values)), 'shop-dev-1'],
    ['the first child of a matrix', matrix(onClusters(values), { list: { elements: [{ a: 'b' }] } }), 'shop-dev-1'],
    [
      'the second child of a matrix, which also sees the first',
      matrix({ list: { elements: [{ tier: 'front' }] } }, onClusters({ ...values, own: '{{.tier}}' })),
      'shop-front',
    ],
    ['git in a merge', merge('path', inGit, none), 'shop-cart'],
  ])("are rendered with their own generator's parameters: %s", (_, second, name) => {
    expect(result(second)).toEqual([name]);
    expect(result(second, strict)).toEqual([name]);
  });

  test('an entry that uses outer and own parameters gets only its own, except in the older syntax', () => {
    const mixing = (text) => merge('name', onClusters({ both: text }), none);
    const name = '{{.values.both}}';
    expect(result(mixing('{{.app}}-{{.name}}'), { name })).toEqual(['<no value>-dev-1']);
    expect(result(mixing('{{.app}}-{{.name}}'), { name, ...strict })).toContain('there is no key "app"');
    expect(result(mixing('{{app}}-{{name}}'), { name: '{{values.both}}', goTemplate: false })).toEqual(['shop-dev-1']);
  });

  test('the `values` of a list element are plain data, rendered with the outer parameters only', () => {
    const second = merge('id', { list: { elements: [{ id: 'a', values }] } }, none);
    expect(result(second)).toEqual(['shop-<no value>']);
  });

  test('the template of a nested merge is not rendered', () => {
    const template = { metadata: { name: '{{.name}}' }, spec: { project: '', destination: {} } };
    const second = { merge: { ...merge('name', onClusters(values), none).merge, template } };
    expect(result(second, strict)).toEqual(['shop-dev-1']);
  });
});
