import { ApiObject, App, Chart, Testing } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, GitOpsApp } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { repoURL, source } from '../support/manifests';
import { program } from '../support/synth';

const invalidStrategy = { steps: [{ name: 'prod', maxUpdate: '12.5%' }] };

describe('an invalid strategy is always an error', () => {
  const ways = {
    synthYaml: (set) => set.node.root.synthYaml(),
    'Testing.synth': (set) => Testing.synth(Chart.of(set)),
    'toJson of the object': (set) => ApiObject.of(set).toJson(),
  };

  describe.each([GitOpsApp, App])('under %o', (Root) => {
    test.each(Object.keys(ways))('in %s', (way) => {
      const set = new ApplicationSet(new Chart(new Root({ outdir: folder() }), 'apps'), 'web', {
        source,
        strategy: invalidStrategy,
      });
      expect(() => ways[way](set)).toThrow('12.5%');
    });
  });

  test('and synthYaml of a GitOpsApp also runs the other checks', () => {
    const app = new GitOpsApp({ repoURL, outdir: folder() });
    new Application(new AppOfApps(app, 'root'), 'a', { source, dependsOn: [{ names: ['a'] }] });
    expect(() => app.synthYaml()).toThrow('dependency cycle');
  });

  test.each(['off', 'warning'])('even if the rule is set to %s', (severity) => {
    const root = folder({
      ...program(
        `new w.ApplicationSet(new k.Chart(app, 'apps'), 'web', { source, strategy: ${JSON.stringify(invalidStrategy)} });`,
      ),
      'waves.yaml': `rules: { strategy/invalid: "${severity}" }\n`,
    });
    expect(waves(root, 'synth')).toMatchObject({ status: 1, stdout: expect.stringContaining('error: maxUpdate') });
  });
});
