import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import { Application, ApplicationSet, ApplicationStack, AppOfApps, Inventory } from 'cdk8s-waves';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { json } from '../../../support/cli';
import { chartSource, clusters, documents, repoURL, source } from '../../../support/manifests';
import { failure, synth } from '../../../support/synth';

const twoStages = { steps: [{ name: 'dev', select: { env: 'dev' } }, { name: 'prod' }] };

function stack(components, props = {}, sizes = { dev: 1, prod: 1 }) {
  return (app) => {
    new Inventory(app, 'i', { clusters: clusters(sizes) });
    const created = new ApplicationStack(new Chart(app, 'apps'), 'shop', { strategy: twoStages, ...props });
    for (const [name, options] of Object.entries(components)) created.addComponent(name, options);
    return created;
  };
}

/** The generated Applications, by name. */
function expanded(define) {
  const [{ applications }] = json(synth(define).root, 'expand').applicationSets;
  return Object.fromEntries(applications.map((item) => [item.metadata.name, item]));
}

describe("a stack's limit", () => {
  const addons = Object.fromEntries(
    ['cni', 'dns', 'logs', 'mesh'].map((name) => [name, { source: chartSource(name) }]),
  );
  const limited = (maxUpdate) => ({ strategy: { steps: [{ name: 'prod', maxUpdate }] } });

  test('applies to each component, for any number of clusters and components', () => {
    const cases = fc.record({
      size: fc.integer({ min: 2, max: 9 }),
      parts: fc.integer({ min: 2, max: 4 }),
      maxUpdate: fc.constantFrom('10%', '25%', '50%', '99%', 2),
    });
    for (const { size, parts, maxUpdate } of [
      { size: 4, parts: 4, maxUpdate: '25%' },
      ...fc.sample(cases, { seed: 1, numRuns: 6 }),
    ]) {
      const components = Object.fromEntries(Object.entries(addons).slice(0, parts));
      const [{ rounds, outcome }] = json(
        synth(stack(components, limited(maxUpdate), { prod: size })).root,
        'simulate',
      ).rollouts;
      const limit = maxUpdate === 2 ? 2 : Math.max(1, Math.floor((size * Number.parseInt(maxUpdate, 10)) / 100));
      expect(outcome).toBe('complete');
      for (const name of Object.keys(components))
        for (const round of rounds)
          expect(round.filter((target) => target.includes(name)).length).toBeLessThanOrEqual(limit);
    }
  });

  test('is checked after patches, so a patch that doubles it fails', () => {
    const report = failure((app) => {
      const created = stack(addons, limited('25%'), { prod: 4 })(app);
      ApiObject.of(created).addJsonPatch(JsonPatch.replace('/spec/strategy/rollingSync/steps/0/maxUpdate', 2));
    });
    expect(report).toContain('exceeds a limit of its strategy');
  });

  test('does not split the steps when it is a count', () =>
    expect(json(synth(stack(addons, limited(2), { prod: 4 })).root, 'plan').rollouts[0].steps).toMatchObject([
      { name: 'prod, level 0', limit: 2 },
    ]));
});

describe('values by step and cluster', () => {
  const helmOf = (values, overrides = { valuesByStep: { prod: { db: { replicas: 3 } } } }) => {
    const all = expanded(stack({ db: { source: chartSource('db', { values }), ...overrides } }));
    return ['dev', 'prod'].map((env) => {
      const { values: text, valuesObject } = all[`shop-db-${env}-1`].spec.source.helm;
      // Argo CD reads the text only where there is no object.
      return valuesObject ?? documents(text)[0];
    });
  };

  test('are merged over the text of helm.values', () =>
    expect(helmOf('db:\n  persistence: true\n  replicas: 1\n')).toEqual([
      { db: { persistence: true, replicas: 1 } },
      { db: { persistence: true, replicas: 3 } },
    ]));

  test('are merged over helm.values by cluster too', () =>
    expect(helmOf('a: 1', { valuesByCluster: { 'prod-1': { b: 2 } } })).toEqual([{ a: 1 }, { a: 1, b: 2 }]));

  test('are merged over text with a template', () =>
    expect(helmOf('host: {{ .name }}\ndb: { port: {{ add 1 2 }} }\n')).toEqual([
      { host: 'dev-1', db: { port: 3 } },
      { host: 'prod-1', db: { port: 3, replicas: 3 } },
    ]));

  test('keep a null in helm.values, which unsets a default of the chart', () =>
    expect(helmOf('limits: null\n')).toEqual([{ limits: null }, { limits: null, db: { replicas: 3 } }]));

  test('need helm.values to be a map', () =>
    expect(
      failure(stack({ db: { source: chartSource('db', { values: '- a' }), valuesByStep: { prod: { a: 1 } } } })),
    ).toContain('has helm.values that are not a YAML map'));

  test('are reported if Argo CD would drop them', () => {
    expect(
      synth(stack({ db: { source: chartSource('db'), valuesByStep: { prod: { limits: null } } } })).stderr,
    ).toContain('prod.limits in valuesByStep of the component db never reaches Helm');
    const both = { source: chartSource('db', { values: 'a: 1', valuesObject: { b: 2 } }) };
    expect(synth((app) => new Application(new Chart(app, 'apps'), 'db', both)).stderr).toContain(
      'has both helm.values and helm.valuesObject',
    );
  });
});

describe("a component's Helm release", () => {
  const values = { repoURL, ref: 'values' };
  const releases = (options) => {
    const { spec } = expanded(stack({ db: options }))['shop-db-prod-1'];
    return (spec.sources ?? [spec.source]).map(({ helm }) => helm?.releaseName);
  };

  test('has a default name that stays the same between releases of waves', () => {
    expect(releases({ source: chartSource('postgres') })).toEqual(['db']);
    expect(releases({ source })).toEqual([undefined]);
    expect(releases({ sources: [chartSource('postgres'), values] })).toEqual([undefined, undefined]);
  });

  test('can be named with releaseName', () => {
    expect(releases({ source, releaseName: 'pg' })).toEqual(['pg']);
    expect(releases({ sources: [chartSource('postgres'), values], releaseName: 'pg' })).toEqual(['pg', undefined]);
    expect(failure(stack({ db: { sources: [source], releaseName: 'pg' } }))).toContain(
      'has a releaseName, but no Helm source',
    );
  });
});

describe('the metadata of generated Applications', () => {
  const subscribe = 'notifications.argoproj.io/subscribe.on-sync-failed.slack';

  test("comes from the stack's template and from each component", () => {
    const template = { metadata: { labels: { team: 'shop' }, annotations: { [subscribe]: 'ops', owner: 'shop' } } };
    const db = { source, annotations: { owner: 'data' }, finalizers: ['example.com/backup'] };
    const all = expanded(stack({ db, web: { source } }, { template }));
    expect(all['shop-db-prod-1'].metadata).toMatchObject({
      labels: { team: 'shop', env: 'prod' },
      annotations: { [subscribe]: 'ops', owner: 'data' },
      finalizers: ['example.com/backup', 'resources-finalizer.argocd.argoproj.io'],
    });
    expect(all['shop-web-prod-1'].metadata).toMatchObject({
      annotations: { [subscribe]: 'ops', owner: 'shop' },
      finalizers: ['resources-finalizer.argocd.argoproj.io'],
    });
  });

  test('does not come from the set itself, and synth says so', () =>
    expect(
      synth((app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, annotations: { [subscribe]: 'ops' } }))
        .stderr,
    ).toMatch(/warning: the annotation .* does not reach its Applications/));
});

test('synth says that a root that orphans its children does not protect the workloads of a stack', () => {
  const stderrOf = (props) =>
    synth((app) => new ApplicationStack(new AppOfApps(app, 'root'), 'shop', props).addComponent('db', { source }))
      .stderr;
  expect(stderrOf({})).toContain('removing ApplicationStack shop deletes its workloads');
  expect(stderrOf({ preserveResourcesOnDeletion: true })).not.toContain('deletes its workloads');
});

test.each([
  [
    { source: chartSource('web', { values: 'a: 1\n---\nb: 2\n' }), valuesByStep: { prod: { c: 3 } } },
    'several YAML documents in helm.values',
  ],
  [{ source: chartSource('web', { releaseName: 'one' }), releaseName: 'two' }, 'but its source has "one"'],
])('the component %j is rejected, because a part of it would be lost', (options, message) =>
  expect(failure(stack({ web: options }))).toContain(message),
);
