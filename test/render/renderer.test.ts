import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { bad, found, good } from '../support/lint';
import { BIN } from '../support/paths';
import { needs } from '../support/requirements';

describe('--render', needs('kustomize', 'helm'), () => {
  test('finds what a kustomization makes, at the patch that made it', () => {
    const patch =
      'apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: { name: web, namespace: argocd }\nspec:\n  strategy: { type: Rolling }\n';
    const root = folder({
      'base/kustomization.yaml': 'resources: [web.yaml]',
      'base/web.yaml': good,
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: patch.yaml }]',
      'prod/patch.yaml': patch,
    });
    expect(found(root)).toEqual([]);
    expect(lint({ cwd: root, render: true })).toMatchObject({
      findings: [{ rule: 'appset/strategy-type', file: 'prod/patch.yaml', line: 5 }],
      summary: { unchecked: [] },
    });
  });

  test('finds what a chart makes, and leaves remote bases alone', () => {
    const root = folder({
      'chart/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0',
      'chart/values.yaml': 'field: projekt',
      'chart/templates/web.yaml': bad.replace('projekt', '{{ .Values.field }}'),
      'far/kustomization.yaml': 'resources: [web.yaml, "https://git.example.com/base"]',
      'far/web.yaml': good,
    });
    expect(found(root)).toEqual([]);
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
