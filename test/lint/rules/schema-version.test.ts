import { Chart } from 'cdk8s';
import { CanaryStrategy, lint, Rollout } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json } from '../../support/cli';
import { folder } from '../../support/files';
import { applicationSet, repoURL, source } from '../../support/manifests';
import { failure, program, synth } from '../../support/synth';

const object = (kind, spec) =>
  JSON.stringify({ apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name: 'web' }, spec }, null, 1);
const application = (spec) => ({
  'web.yaml': object('Application', { project: 'default', source, destination: { name: 'in-cluster' }, ...spec }),
});
const hydrated = (drySource, syncSource = {}) =>
  application({
    source: undefined,
    sourceHydrator: {
      drySource: { repoURL, path: 'web', targetRevision: 'main', ...drySource },
      syncSource: { targetBranch: 'dev', path: 'web', ...syncSource },
    },
  });
const generator = (value) => ({ 'web.yaml': applicationSet('web', { generators: [value] }) });
const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web' }] } };
const canary = (options) => ({
  'web.yaml': object('Rollout', {
    selector: { matchLabels: { app: 'web' } },
    template,
    strategy: { canary: { stableService: 'a', canaryService: 'b', ...options } },
  }),
});
const metric = (provider, fields = {}) => ({
  'web.yaml': object('AnalysisTemplate', { metrics: [{ name: 'errors', provider, ...fields }] }),
});
const bundle = (value) => ({ 'web/fleet.yaml': JSON.stringify({ defaultNamespace: 'web', ...value }, null, 1) });

function findings(files, versions = undefined) {
  const settings = versions && { 'waves.yaml': JSON.stringify({ versions }) };
  return lint({ cwd: folder({ ...files, ...settings }) }).findings.filter(({ rule }) =>
    /^(schema|rollout)\//.test(rule),
  );
}

describe('a field is rejected before the release that added it, and accepted from that release', () => {
  const github = { owner: 'a', repo: 'b' };
  const gitea = { api: 'https://git.example.com', owner: 'a' };
  const scope = { scope: 'a', region: 'b', step: 60, start: 'c', end: 'd' };
  const kayenta = {
    address: 'a',
    application: 'a',
    canaryConfigName: 'a',
    metricsAccountName: 'a',
    configurationAccountName: 'a',
    storageAccountName: 'a',
    threshold: { pass: 90, marginal: 75 },
    scopes: [{ name: 'a', controlScope: scope, experimentScope: scope }],
  };
  const destinationRule = { name: 'a', canarySubsetName: 'b', stableSubsetName: 'c', additionalSubsetNames: ['d'] };
  const git = { repoURL, revision: 'HEAD' };

  test.each([
    ['exclude', 'argocd', '3.0', '3.1', generator({ git: { ...git, files: [{ path: 'a', exclude: true }] } })],
    ['labels', 'argocd', '3.0', '3.1', generator({ pullRequest: { gitea: { ...gitea, repo: 'b', labels: ['c'] } } })],
    ['refresh', 'argocd', '3.1', '3.2', application({ syncPolicy: { retry: { refresh: true } } })],
    ['titleMatch', 'argocd', '3.1', '3.2', generator({ pullRequest: { github, filters: [{ titleMatch: 'a' }] } })],
    [
      'continueOnRepoNotFoundError',
      'argocd',
      '3.1',
      '3.2',
      generator({ pullRequest: { github, continueOnRepoNotFoundError: true } }),
    ],
    ...['helm', 'kustomize', 'directory', 'plugin'].map((tool) => [
      tool,
      'argocd',
      '3.2',
      '3.3',
      hydrated({ [tool]: {} }),
    ]),
    ['repoURL', 'argocd', '3.4', '3.5', hydrated({}, { repoURL })],
    ['tagPrefix', 'argocd', '3.4', '3.5', application({ sources: [{ ...source, tagPrefix: 'web/' }] })],
    ...[
      { github: { organization: 'a', excludeArchivedRepos: true } },
      { gitea: { ...gitea, excludeArchivedRepos: true } },
    ].map((scmProvider) => ['excludeArchivedRepos', 'argocd', '3.4', '3.5', generator({ scmProvider })]),
    [
      'includeArchivedRepos',
      'argocd',
      '3.4',
      '3.5',
      generator({ scmProvider: { gitlab: { group: 'a', includeArchivedRepos: true } } }),
    ],
    [
      'disableExtensionFilter',
      'argocd',
      '3.5',
      '3.6',
      application({ source: { ...source, directory: { disableExtensionFilter: true } } }),
    ],
    [
      'canaryIngressAnnotations',
      'rollouts',
      '1.7',
      '1.8',
      canary({ trafficRouting: { nginx: { stableIngress: 'a', canaryIngressAnnotations: { a: 'b' } } } }),
    ],
    [
      'consecutiveSuccessLimit',
      'rollouts',
      '1.7',
      '1.8',
      metric({ web: { url: 'a' } }, { consecutiveSuccessLimit: 1 }),
    ],
    ['secretRef', 'rollouts', '1.7', '1.8', metric({ datadog: { secretRef: { name: 'a' } } })],
    ['timeout', 'rollouts', '1.7', '1.8', metric({ newRelic: { query: 'a', timeout: 5 } })],
    ['rangeQuery', 'rollouts', '1.7', '1.8', metric({ prometheus: { timeout: 5, rangeQuery: { step: '1m' } } })],
    ['lookback', 'rollouts', '1.8', '1.9', metric({ kayenta: { ...kayenta, lookback: true } })],
    [
      'scaleDownDelaySeconds',
      'rollouts',
      '1.8',
      '1.9',
      canary({ steps: [{ experiment: { templates: [{ name: 'a', specRef: 'canary' }], scaleDownDelaySeconds: 5 } }] }),
    ],
    [
      'additionalSubsetNames',
      'rollouts',
      '1.8',
      '1.9',
      canary({ trafficRouting: { istio: { virtualService: { name: 'a' }, destinationRule } } }),
    ],
    ['requestTimeout', 'rollouts', '1.9', '1.10.0-rc1', metric({ datadog: { requestTimeout: '30s' } })],
    ['basicAuth', 'rollouts', '1.9', '1.11', metric({ prometheus: { authentication: { basicAuth: {} } } })],
    ['downstreamResources', 'fleet', '0.13', '0.14', bundle({ downstreamResources: [{ kind: 'Secret', name: 'a' }] })],
    [
      'createNamespace',
      'fleet',
      '0.16.0',
      '0.16',
      bundle({ targetCustomizations: [{ clusterName: 'a', createNamespace: false }] }),
    ],
  ])('%s (%s %s to %s)', (field, controller, before, since, files) => {
    expect(findings(files, { [controller]: before })).toMatchObject([
      { rule: 'schema/version', severity: 'error', message: expect.stringContaining(`"${field}" needs`) },
    ]);
    expect(findings(files, { [controller]: since })).toEqual([]);
  });

  test('fields with the same names in other places are accepted on older releases', () => {
    const directories = generator({ git: { ...git, directories: [{ path: 'a', exclude: true }] } });
    expect(findings(directories, { argocd: '3.0' })).toEqual([]);
    expect(findings(application({ source: { ...source, helm: {} } }), { argocd: '3.0' })).toEqual([]);
  });

  test('a new field inside a new field is one finding', () => {
    expect(findings(hydrated({ directory: { disableExtensionFilter: true } }), { argocd: '3.2' })).toHaveLength(1);
  });

  test('a field that a templatePatch sets is checked too', () => {
    const templatePatch = 'spec: { syncPolicy: { retry: { refresh: true } } }';
    const files = { 'web.yaml': applicationSet('web', { templatePatch }) };
    expect(findings(files, { argocd: '3.1' })).toMatchObject([
      { message: expect.stringContaining('spec.syncPolicy.retry.refresh in the templatePatch needs Argo CD 3.2.0') },
    ]);
    expect(findings(files, { argocd: '3.2' })).toEqual([]);
  });

  test('without `versions`, the fix for a field of the next release says what to write', () => {
    expect(findings(metric({ datadog: { requestTimeout: '30s' } }))).toMatchObject([
      {
        rule: 'schema/version',
        message: expect.stringContaining('waves assumes 1.9.1'),
        fix: expect.stringContaining('versions: { rollouts: "1.10" }'),
      },
    ]);
  });
});

describe('a feature that later Argo Rollouts releases allow with a router plugin', () => {
  const trafficRouting = { managedRoutes: [{ name: 'a' }], plugins: { 'example/router': {} } };
  const experiment = { templates: [{ name: 'a', specRef: 'canary', weight: 5 }] };

  test.each([
    ['1.7', '1.8', { steps: [{ experiment }] }],
    ['1.9', '1.10', { steps: [{ setMirrorRoute: { name: 'a' } }] }],
    ['1.9', '1.10', { pingPong: { pingService: 'c', pongService: 'd' } }],
  ])('is rejected on %s and accepted on %s: %j', (before, since, options) => {
    const files = canary({ trafficRouting, ...options });
    expect(findings(files, { rollouts: before })).toMatchObject([
      { rule: 'rollout/invalid', severity: 'error', fix: expect.stringContaining(`rollouts: "${since}"`) },
    ]);
    expect(findings(files, { rollouts: since })).toEqual([]);
  });
});

describe('on a controller release that is newer than waves knows', () => {
  const unknown = application({ futureField: true });
  const severities = (files, versions) => findings(files, versions).map(({ severity }) => severity);

  test('an unknown field is info, and says why', () => {
    expect(findings(unknown, { argocd: '3.7' })).toMatchObject([
      { rule: 'schema/unknown-field', severity: 'info', message: expect.stringContaining('newer than the 3.5.1') },
    ]);
    expect(severities(bundle({ futureField: true }), { fleet: '0.16.2' })).toEqual(['info']);
  });

  test.each([{ argocd: '3.5' }, { argocd: '3.5.9' }, { argocd: '3.4' }, { rollouts: '2.0' }])(
    'an unknown field is still an error with %j',
    (versions) => expect(severities(unknown, versions)).toEqual(['error']),
  );

  test('a feature that the known release does not support is info, and a mistake stays an error', () => {
    const limited = canary({ trafficRouting: { smi: {}, maxTrafficWeight: 1000 } });
    expect(severities(limited, { rollouts: '1.9' })).toEqual(['error']);
    expect(findings(limited, { rollouts: '1.11' })).toMatchObject([
      { severity: 'info', message: expect.stringContaining('newer than the 1.9.1') },
    ]);
    expect(severities(canary({ steps: [{ setWeight: 101 }] }), { rollouts: '1.11' })).toEqual(['error']);
  });

  test('an unknown kind of step or provider is not also reported as an empty step or a missing provider', () => {
    expect(severities(canary({ steps: [{ futureStep: {} }] }), { rollouts: '1.11' })).toEqual(['info']);
    expect(severities(metric({ futureProvider: {} }), { rollouts: '1.11' })).toEqual(['info']);
  });

  test('an enum value that waves does not know is info', () => {
    const files = { 'web.yaml': applicationSet('web', { syncPolicy: { applicationsSync: 'update-only' } }) };
    expect([severities(files, { argocd: '3.7' }), severities(files, { argocd: '3.5' })]).toEqual([['info'], ['error']]);
  });

  test("an unknown field of a stack's component is info too", () => {
    const stack = program(`new w.ApplicationStack(new k.Chart(app, 'sets'), 'addons', { clusters: {} })
  .addComponent('a', { source: { ...source, future: true }, destination: { namespace: 'a' } });`);
    const unknown = (argocd) =>
      json(folder({ ...stack, 'waves.yaml': JSON.stringify({ versions: { argocd } }) }), 'synth')
        .findings.filter(({ rule }) => rule === 'schema/unknown-field')
        .map(({ severity }) => severity);
    expect([unknown('3.7'), unknown('3.5')]).toEqual([['info'], ['error']]);
  });

  test('a field that the release candidates of that release lack is info', () => {
    const files = metric({ web: { url: 'a', authentication: { basicAuth: { username: 'a' } } } });
    expect(findings(files, { rollouts: '1.10' })).toMatchObject([{ rule: 'schema/version', severity: 'info' }]);
  });
});

describe('the fix for an unknown field', () => {
  const REMOVE = /^remove it, or check its indentation/;
  const helm = (options) => application({ source: { ...source, helm: options } });

  test.each([
    [helm({ releaseName: 'a', releaseNamespace: 'b' }), [REMOVE]],
    [helm({ releaseNamespace: 'b' }), [REMOVE]],
    [helm({ releaseName: 'a', releasename: 'b' }), [REMOVE]],
    [helm({ releaseName: null, releasename: 'b' }), [REMOVE]],
    [helm({ releseName: 'a', release_name: 'b' }), [REMOVE, /^rename it to "releaseName"$/]],
    [helm({ valuesFiles: ['a'] }), [/^rename it to "valueFiles"$/]],
    [helm({ valueFile: 'a' }), [/^rename it to "valueFiles", and make it a list$/]],
    [helm({ useCredentials: true }), [REMOVE]],
    [bundle({ rolloutStrategies: {} }), [/^rename it to "rolloutStrategy"$/]],
    [bundle({ targetNamespace: 'a' }), [REMOVE]],
    [bundle({ helm: { ReleaseName: 'a', releaseNme: 'b' } }), [REMOVE]],
    [application({ source: { repo: repoURL, path: 'web' } }), [/^rename it to "repoURL"$/]],
    [application({ source: { repoURL, paht: 'web' } }), [/^rename it to "path"$/]],
  ])('suggests a rename only to a close name that is not set yet, case %#', (files, fixes) => {
    const unknown = findings(files).filter(({ rule }) => rule === 'schema/unknown-field');
    expect(unknown.map(({ fix }) => fix)).toEqual(fixes.map((fix) => expect.stringMatching(fix)));
  });

  test('does not suggest an option of a construct that is already set', () => {
    const define = (services) => (app) =>
      new Rollout(new Chart(app, 'shop'), 'web', {
        template,
        strategy: new CanaryStrategy(app, 'canary', { steps: [{ setWeight: 50 }] }),
        services,
      });
    expect(failure(define({ stabel: 'a' }))).toContain('did you mean "stable"?');
    expect(failure(define({ stable: 'a', stabel: 'b' }))).not.toContain('did you mean');
    expect(synth(define({ stable: 'a' })).files).toHaveProperty(['shop.k8s.yaml']);
  });
});
