import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder, write } from '../support/files';
import { CORPUS, needs } from '../support/requirements';

/** Each is model-labelled as an edit that the repository's owners would merge. No other finding may have a fix. */
const FIXES = {
  'extended-ceph-exporter/fleet.yaml': 'put `matchLabels` under `selector`',
  'applicationset/applicationset-bootstrap.yaml': 'remove "Retry=true", since `retry` is set',
};

function countErrorsAndWarnings(cwd, options = {}) {
  const counts = {};
  for (const { rule, file, severity, autofix } of lint({ cwd, ...options }).findings) {
    const name = file.split('/').slice(-2).join('/');
    const hasFix = ['fleet/depends-on', 'argocd/sync-option'].includes(rule);
    expect(autofix?.summary).toBe(hasFix ? FIXES[name] : undefined);
    if (severity !== 'info') counts[`${rule} ${name}`] = (counts[`${rule} ${name}`] ?? 0) + 1;
  }
  return counts;
}

function copyOf(name, from = '', to = '') {
  const root = folder();
  cpSync(join(CORPUS.path, name, from), join(root, to), { recursive: true });
  run(root, 'chmod', ['-R', 'u+w', '.']);
  return root;
}

const REDHAT = {
  'schema/unknown-field konflux-verifications-rd/konflux-verifications-rd.yaml': 1,
  'schema/unknown-field kueue/kueue.yaml': 1,
  'wave/in-template squid/squid.yaml': 1,
  'wave/in-template vector-kubearchive-log-collector/vector-kubearchive-log-collector.yaml': 1,
  'wave/no-wait development/dev-application-sync-wave-kyverno.yaml': 1,
};
const COOKBOOK = {
  'fleet/depends-on extended-ceph-exporter/fleet.yaml': 1,
  'fleet/depends-on rook-ceph/fleet.yaml': 1,
};

// Every error and warning below is model-labelled as true, against its file and the controller's source.
describe('on real repositories, lint gives the expected errors and warnings', needs(CORPUS), () => {
  test.each(
    Object.entries({
      'alphagov-govuk-helm-charts': {},
      'argoproj-argo-cd': {
        'appset/template matrix/list-and-list-fasttemplate.yaml': 1,
        'appset/template matrix/list-and-list.yaml': 1,
        // This file lists every field, and is not meant to be a valid object.
        'appset/create-only operator-manual/applicationset.yaml': 1,
        'appset/template operator-manual/applicationset.yaml': 1,
        'schema/invalid operator-manual/applicationset.yaml': 1,
        'schema/unknown-field operator-manual/applicationset.yaml': 7,
      },
      'argoproj-argo-rollouts': {},
      'gitops-bridge-dev-gitops-bridge-argocd-control-plane-template': {},
      'konstructio-gitops-template': {},
      'lsst-sqre-phalanx': {},
      'rancher-fleet': {
        'fleet/depends-on dependson_invalid/fleet.yaml': 1,
        'fleet/depends-on dependson_missing_name_selector/fleet.yaml': 1,
      },
      'redhat-appstudio-infra-deployments': REDHAT,
      'rh-aiservices-bu-parasol-insurance': { 'argocd/sync-option applicationset/applicationset-bootstrap.yaml': 1 },
      'suse-edge-fleet-examples': {
        'graph/missing opni/fleet.yaml': 1,
        'fleet/raw-fallback longhorn/fleet.yaml': 1,
        'fleet/raw-fallback metallb/fleet.yaml': 1,
      },
    }),
  )('for %s', (name, expected) => expect(countErrorsAndWarnings(join(CORPUS.path, name))).toEqual(expected));

  test("for konstruct's template, at the path that its files name", () => {
    expect(
      countErrorsAndWarnings(
        copyOf('konstructio-gitops-template', 'k3d-github/cluster-types/mgmt', 'registry/<CLUSTER_NAME>'),
      ),
    ).toEqual({ 'wave/no-wait <CLUSTER_NAME>/registry.yaml': 1 });
  });

  test('for the cookbook, with its links', () => {
    const root = copyOf('lsst-it-k8s-cookbook');
    for (const [link, target] of readFileSync(join(root, 'SYMLINKS.txt'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' -> '))) {
      mkdirSync(dirname(join(root, link)), { recursive: true });
      symlinkSync(target, join(root, link));
    }
    // The excerpt has only the fleet.yaml of most bundles, so their manifests, values files and overlays really are missing.
    const isLeftOut = /^(fleet\/(empty-bundle|raw-fallback|ignored-option)|render\/missing) /;
    expect(Object.entries(countErrorsAndWarnings(root)).filter(([key]) => !isLeftOut.test(key))).toEqual(
      Object.entries(COOKBOOK),
    );
  });

  test('for infra-deployments, as it is written', () =>
    expect(countErrorsAndWarnings(join(CORPUS.path, 'redhat-appstudio-infra-deployments'), { render: false })).toEqual(
      REDHAT,
    ));
});

describe('a repository of charts shows all its Applications once its roots are declared', needs(CORPUS, 'helm'), () => {
  function lintWithRoots(name, url, path, environments) {
    const roots = environments.map((name) => ({ name, path, helm: { valueFiles: [`values-${name}.yaml`] } }));
    const cwd = write(copyOf(name), { 'waves.yaml': JSON.stringify({ roots, repos: { [url]: '.' } }) });
    const { findings, summary } = lint({ cwd });
    const missingPath = ({ message }) => /the path "(.*)" does not exist/.exec(message)?.[1];
    const isReallyMissing = (finding) => missingPath(finding) && !existsSync(join(cwd, missingPath(finding)));
    const others = findings.filter((finding) => finding.severity !== 'info' && !isReallyMissing(finding));
    return { applications: summary.checked.Application, others: others.map(({ rule, file }) => `${rule} ${file}`) };
  }

  test('for govuk', () => {
    const environments = ['integration', 'staging', 'production'];
    expect(
      lintWithRoots(
        'alphagov-govuk-helm-charts',
        'git@github.com/alphagov/govuk-helm-charts',
        'charts/app-config',
        environments,
      ),
    ).toEqual({
      applications: 204,
      // In each, a PreSync Job mounts a claim that the sync creates only afterwards, so a first install hangs.
      others: [
        ...environments.toSorted().map((name) => `wave/needs-later charts/app-config/values-${name}.yaml`),
        'wave/needs-later charts/asset-manager/templates/freshclam-presync.yaml',
      ],
    });
  });

  test('for phalanx', () =>
    expect(
      lintWithRoots('lsst-sqre-phalanx', 'https://github.com/lsst-sqre/phalanx.git', 'environments', ['minikube']),
    ).toEqual({ applications: 12, others: [] }));
});
