import { ApiObject, App, Chart, Testing } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, GitOpsApp } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { repoURL, source } from '../support/manifests';
import { program } from '../support/synth';

const unreadable = { steps: [{ name: 'prod', maxUpdate: '12.5%' }] };

describe('an invalid strategy is never lowered to none', () => {
  const ways = {
    synthYaml: (set) => set.node.root.synthYaml(),
    'Testing.synth': (set) => Testing.synth(Chart.of(set)),
    'toJson of the object': (set) => ApiObject.of(set).toJson(),
  };

  describe.each([GitOpsApp, App])('under %o', (Root) => {
    test.each(Object.keys(ways))('by %s', (way) => {
      const set = new ApplicationSet(new Chart(new Root({ outdir: folder() }), 'apps'), 'web', {
        source,
        strategy: unreadable,
      });
      expect(() => ways[way](set)).toThrow('12.5%');
    });
  });

  test('and a GitOpsApp checks the rest there too', () => {
    const app = new GitOpsApp({ repoURL, outdir: folder() });
    new Application(new AppOfApps(app, 'root'), 'a', { source, dependsOn: [{ names: ['a'] }] });
    expect(() => app.synthYaml()).toThrow('dependency cycle');
  });

  test.each(['off', 'warning'])('by setting the rule to %s', (severity) => {
    const root = folder({
      ...program(
        `new w.ApplicationSet(new k.Chart(app, 'apps'), 'web', { source, strategy: ${JSON.stringify(unreadable)} });`,
      ),
      'waves.yaml': `rules: { strategy/invalid: "${severity}" }\n`,
    });
    expect(waves(root, 'synth')).toMatchObject({ status: 1, stdout: expect.stringContaining('error: maxUpdate') });
  });
});
