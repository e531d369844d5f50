import { join } from 'node:path';
import { FleetBlueGreen, FleetRepo } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { helm } from '../../support/manifests';
import { synth } from '../../support/synth';

test('switching colour on Fleet changes only the bundle of the Service', () => {
  const [blue, green] = ['blue', 'green'].map((live) =>
    synth(
      (app) =>
        new FleetBlueGreen(new FleetRepo(app, 'edge'), 'web', {
          live,
          blue: { helm },
          green: { helm },
          defaultNamespace: 'web',
          ports: [{ port: 80 }],
        }),
    ),
  );
  expect(Object.keys(blue.files).filter((file) => blue.files[file] !== green.files[file])).toEqual([
    'edge/web/fleet.yaml',
    'edge/web/service.web.yaml',
  ]);
  expect(green.read('edge/web/fleet.yaml').dependsOn).toEqual([{ name: 'web-green' }]);
  expect(green.read('edge/web/service.web.yaml').spec.selector).toEqual({ 'app.kubernetes.io/instance': 'web-green' });
});

describe('FleetBlueGreen', () => {
  const synthesized = (id, blue) =>
    synth((app) => {
      const props = {
        live: 'blue',
        blue: { helm, ...blue },
        green: { helm },
        defaultNamespace: 'web',
        ports: [{ port: 80 }],
      };
      new FleetBlueGreen(new FleetRepo(app, 'edge'), id, props);
    });
  const instance = (id, blue) =>
    synthesized(id, blue).read(join('edge', id, `service.${id}.yaml`)).spec.selector['app.kubernetes.io/instance'];

  test("selects the pods of Fleet's Helm release for a bundle name with dots", () =>
    expect(instance('web', { name: 'release.with.dots' })).toBe('release-with-dots-867c7f41'));
  test("selects the pods of Fleet's Helm release for a long bundle name", () =>
    expect(instance('a'.repeat(55))).toMatch(/^a{47}-[0-9a-f]{5}$/));
  test("selects the pods of Fleet's Helm release for a releaseName", () =>
    expect(instance('web', { helm: { ...helm, releaseName: 'a.b' } })).toBe('a.b'));
  test('says that a Service cannot have a dot in its name', () =>
    expect(synthesized('web.v2').stderr).toContain('gives its id to a Service, whose name may not hold a "."'));
});
