import { ApiObject } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { source } from '../support/manifests';
import { failure, program, synth } from '../support/synth';

test('an ApiObject directly in the app is reported with its right scope, and no stack trace', () =>
  expect(
    waves(folder(program("new k.ApiObject(app, 'a', { apiVersion: 'v1', kind: 'ConfigMap' });")), 'synth'),
  ).toMatchObject({ status: 2, stderr: expect.stringMatching(/^waves: main\.js:2:1: .* inside a Chart.*\n$/) }));

const configMap = (scope) =>
  new ApiObject(scope, 'settings', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } });

describe('an object in the wrong scope is reported', () => {
  test('in a FleetRepo', () => {
    const report = failure((app) => configMap(new FleetRepo(app, 'edge')));
    expect(report).toContain('the ConfigMap settings is inside FleetRepo edge, which deploys only bundles');
    expect(report).toContain('create it inside a FleetBundle');
    expect(report).not.toContain('synth/collision');
  });

  test.each([ApplicationSet, Application])('in %o', (Construct) =>
    expect(synth((app) => configMap(new Construct(new AppOfApps(app, 'root'), 'web', { source }))).stderr).toMatch(
      /warning: the ConfigMap settings is inside Application(Set)? web, which deploys only its source/,
    ),
  );

  test('but not in a root or a bundle', () => {
    const { stderr } = synth((app) => {
      configMap(new AppOfApps(app, 'root'));
      configMap(new FleetBundle(new FleetRepo(app, 'edge'), 'web'));
    });
    expect(stderr).not.toContain('warning');
  });
});
