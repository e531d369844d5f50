import { ApiObject, Chart } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo } from 'cdk8s-waves';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { documents, helm, source } from '../support/manifests';
import { synth } from '../support/synth';

const AMBIGUOUS_SCALARS = [
  'on',
  'No',
  'y',
  '~',
  'null',
  '010',
  '1e3',
  '0o17',
  '0x1F',
  '1_000',
  '1:30',
  '.inf',
  '2001-01-01',
];
const PIECES = [
  ...AMBIGUOUS_SCALARS,
  ...['<<', '=', '---', '{{', '}}', '{{.x}}', '<b>', ': ', ' #', '- ', '\r\n', ' \n', '\ta\n'],
  ...'"\'`\\{}[]&*!|>%@ \t\n\r\x1b\x7f\x85\x9b\u00a0\u2028\u2029\ufeff\uffffé😀',
];
const TEXTS = [
  ...PIECES,
  ...fc.sample(
    fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join('')),
    { seed: 11, numRuns: 400 },
  ),
];
const byIndex = (texts) => Object.fromEntries(texts.map((text, index) => [`k${index}`, text]));

/** Characters that a YAML 1.1 reader rejects, or reads as the end of a line. */
const NOT_YAML = /(?![\n\t])[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/u;

describe('synth', () => {
  test('keeps values and keys as text', () => {
    const values = { texts: TEXTS, keys: Object.fromEntries(TEXTS.map((text) => [text, 'v'])) };
    const labels = byIndex(AMBIGUOUS_SCALARS.filter((text) => /^\w[\w-]*$/.test(text)));
    const { read, files } = synth((app) => {
      new Application(new AppOfApps(app, 'root'), 'on', {
        labels,
        source: { ...source, helm: { valuesObject: values } },
      });
      new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm: { ...helm, values } });
      new ApiObject(new Chart(app, 'own'), 'o', { apiVersion: 'v1', kind: 'ConfigMap', data: byIndex(TEXTS) });
    });
    expect(read('root/on.yaml').metadata).toMatchObject({ name: 'on', labels });
    expect(read('root/on.yaml').spec.source.helm.valuesObject).toEqual(values);
    expect(read('edge/web/fleet.yaml').helm.values).toEqual(values);
    expect(read('own.k8s.yaml').data).toEqual(byIndex(TEXTS));
    expect(Object.keys(files).filter((file) => file.endsWith('.yaml') && NOT_YAML.test(files[file]))).toEqual([]);
  });

  test('quotes values that only some YAML readers take for text', () => {
    const data = { a: '\ta\n', b: '=' };
    const { files } = synth(
      (app) => new ApiObject(new Chart(app, 'own'), 'o', { apiVersion: 'v1', kind: 'ConfigMap', data }),
    );
    expect(files['own.k8s.yaml']).toContain('  a: "\\ta\\n"\n  b: "="\n');
  });

  test('keeps literals and elements as text through Go templates', () => {
    const { root } = synth((app) => {
      new ApplicationSet(new Chart(app, 'apps'), 'web', {
        elements: [{ cluster: 'one', ...byIndex(TEXTS) }],
        source: {
          ...source,
          helm: {
            valuesObject: {
              literals: TEXTS.map((text) => ApplicationSet.literal(text)),
              fields: TEXTS.map((_, index) => `{{.k${index}}}`),
            },
          },
        },
      });
    });
    const [application] = json(root, 'expand').applicationSets[0].applications;
    expect(application.spec.source.helm.valuesObject).toEqual({ literals: TEXTS, fields: TEXTS });
    const { stdout } = waves(root, 'expand', '--format', 'yaml');
    expect(documents(stdout)).toEqual([application]);
    expect(stdout).not.toMatch(NOT_YAML);
  });

  test('does not let a description change the YAML around it', () => {
    const strategy = { description: 'a\ninjected: true\r---\u2028b: "{{', steps: [{ name: 'on' }] };
    const { files, state } = synth((app) => new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy }));
    const [fleet, ...others] = documents(files['edge/web/fleet.yaml']);
    expect([fleet.injected, others, fleet.rolloutStrategy.partitions[0].name]).toEqual([undefined, [], 'on']);
    expect(JSON.stringify(state)).toContain(JSON.stringify(strategy.description));
  });
});
