import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { rulesAndFiles, setWithUnknownField, validSet } from '../support/lint';
import { BIN } from '../support/paths';
import { needs } from '../support/requirements';

describe('--render', needs('kustomize', 'helm'), () => {
  test('reports a mistake in the output of a kustomization, at the patch that caused it', () => {
    const patch =
      'apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: { name: web, namespace: argocd }\nspec:\n  strategy: { type: Rolling }\n';
    const root = folder({
      'base/kustomization.yaml': 'resources: [web.yaml]',
      'base/web.yaml': validSet,
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: patch.yaml }]',
      'prod/patch.yaml': patch,
    });
    expect(rulesAndFiles(root)).toEqual([]);
    expect(lint({ cwd: root, render: true })).toMatchObject({
      findings: [{ rule: 'appset/strategy-type', file: 'prod/patch.yaml', line: 5 }],
      summary: { unchecked: [] },
    });
  });

  test('reports a mistake in the output of a chart, and does not fetch remote bases', () => {
    const root = folder({
      'chart/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0',
      'chart/values.yaml': 'field: projekt',
      'chart/templates/web.yaml': setWithUnknownField.replace('projekt', '{{ .Values.field }}'),
      'far/kustomization.yaml': 'resources: [web.yaml, "https://git.example.com/base"]',
      'far/web.yaml': validSet,
    });
    expect(rulesAndFiles(root)).toEqual([]);
    expect(lint({ cwd: root, render: true })).toMatchObject({
      findings: [{ file: 'chart/templates/web.yaml' }],
      summary: { unchecked: [{ reason: expect.stringContaining('remote base') }] },
    });
    expect(run(root, process.execPath, [BIN, 'lint', '--render'], { env: { PATH: '' } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs helm on PATH'),
    });
  });
});
