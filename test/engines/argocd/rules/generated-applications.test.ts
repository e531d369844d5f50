import { describe, expect, test } from 'vitest';
import { lintFiles } from '../../../support/lint';
import { applicationSet } from '../../../support/manifests';

describe('lint checks the Applications that a set generates, so it', () => {
  const strategy = {
    type: 'RollingSync',
    rollingSync: { steps: [{ matchExpressions: [{ key: 'tier', operator: 'In', values: ['a'] }] }] },
  };
  const metadata = { labels: { tier: 'a' } };
  const healing = { syncPolicy: { automated: { selfHeal: true } } };
  const findings = (spec) =>
    lintFiles({
      'a.yaml': applicationSet('web', { strategy, ...spec }),
      'waves.yaml': 'installed: { progressiveSyncs: true }',
    }).findings;
  const withTemplate = (template) => [
    {
      list: {
        elements: [{ a: 'b' }],
        template: { metadata: {}, ...template, spec: { project: '', destination: {}, ...template.spec } },
      },
    },
  ];

  test('sees labels from a templatePatch', () => {
    const templatePatch = 'metadata: {{ toJson .meta }}';
    expect(findings({ generators: [{ list: { elements: [{ meta: metadata }] } }], templatePatch })).toEqual([]);
    expect(findings({ generators: [{ clusters: {} }], templatePatch })).toEqual([]);
    expect(findings({ generators: [{ list: { elements: [{ meta: {} }] } }], templatePatch })).toMatchObject([
      { rule: 'appset/step-label' },
    ]);
  });

  test.each([
    ['appset/self-heal', { spec: healing }],
    ['argocd/sync-option', { spec: { syncPolicy: { syncOptions: ['Retry=true'] } } }],
    ['wave/in-template', { metadata: { annotations: { 'argocd.argoproj.io/sync-wave': '1' } } }],
  ])("reports %s in a templatePatch or a generator's template", (rule, template) => {
    expect(findings({ metadata, templatePatch: JSON.stringify(template, null, 1) })).toMatchObject([
      { rule, subject: expect.stringContaining('spec.templatePatch') },
    ]);
    expect(findings({ metadata, generators: withTemplate(template) })).toMatchObject([
      { rule, subject: expect.stringContaining('spec.generators[0].list.template') },
    ]);
  });

  test('does not report selfHeal that a templatePatch turns off', () =>
    expect(
      findings({
        metadata,
        application: healing,
        templatePatch: 'spec: { syncPolicy: { automated: { selfHeal: false } } }',
      }),
    ).toEqual([]));
});
