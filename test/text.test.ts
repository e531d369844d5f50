import { join } from 'node:path';
import { ApiObject, Chart } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo } from 'cdk8s-waves';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { applicationSet, documents, folder, helm, json, source, synth, waves, write } from './helpers';

const LOOK_ALIKES = ['on', 'No', 'y', '~', 'null', '010', '1e3', '0o17', '0x1F', '1_000', '1:30', '.inf', '2001-01-01'];
const PIECES = [
  ...LOOK_ALIKES,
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

/** What a YAML 1.1 reader refuses, or takes for the end of a line. */
const NOT_YAML = /(?![\n\t])[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/u;
const CONTROL = /(?!\n)[\p{Cc}\u2028\u2029\u202e]/u;

describe('synth', () => {
  test('keeps values and keys as text', () => {
    const values = { texts: TEXTS, keys: Object.fromEntries(TEXTS.map((text) => [text, 'v'])) };
    const labels = byIndex(LOOK_ALIKES.filter((text) => /^\w[\w-]*$/.test(text)));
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

  test('quotes what only some readers take for text', () => {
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

  test('keeps a description out of the YAML around it', () => {
    const strategy = { description: 'a\ninjected: true\r---\u2028b: "{{', steps: [{ name: 'on' }] };
    const { files, state } = synth((app) => new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy }));
    const [fleet, ...others] = documents(files['edge/web/fleet.yaml']);
    expect([fleet.injected, others, fleet.rolloutStrategy.partitions[0].name]).toEqual([undefined, [], 'on']);
    expect(JSON.stringify(state)).toContain(JSON.stringify(strategy.description));
  });
});

describe('a name full of markup', () => {
  const NAME = 'x"]{0}<img>`@me\n::error::%0A\x1b[2J\x9b\u202e\\';
  const FILE = 'a,b:<img>\n\x1b[2J.yaml';
  const set = (path) =>
    applicationSet(NAME, {
      generators: [{ list: { elements: [{ env: NAME }] } }],
      metadata: { name: 'web', labels: { env: '{{.env}}' } },
      application: { source: { ...source, path }, destination: { name: NAME } },
      strategy: {
        type: 'RollingSync',
        rollingSync: { steps: [{ matchExpressions: [{ key: 'env', operator: 'In', values: [NAME] }] }] },
      },
      [NAME]: true,
    }).replaceAll('\x9b', '\\u009b');
  let root = '';
  let findings = [];
  const print = (...args) => waves(join(root, 'new'), ...args).stdout;

  beforeAll(() => {
    root = folder({ 'old/empty.txt': '', [`new/${FILE}`]: set(NAME) });
    findings = json(join(root, 'new'), 'lint').findings;
  });

  test('is exact in JSON', () => {
    expect(findings[0].file).toBe(FILE);
    expect(json(join(root, 'new'), 'expand').applicationSets[0].name).toBe(NAME);
  });

  test.each(['lint', 'expand', 'plan', 'simulate', 'why web', 'diff ../old .'])(
    'is inert in the text of %s',
    (line) => {
      const { all } = waves(join(root, 'new'), ...line.split(' '));
      expect(all).toContain('<img>');
      expect(all).not.toMatch(CONTROL);
      expect(all).not.toMatch(/^::error/m);
    },
  );

  test('is no link or placeholder in SARIF', () => {
    const { results } = JSON.parse(print('lint', '--format', 'sarif')).runs[0];
    expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(FILE);
    const texts = results.map(({ message }) => message.text).join('\n');
    expect(texts).toContain('<img>');
    expect(texts.replace(/\\.|{{|}}/g, '')).not.toMatch(/[[\]{}]/);
  });

  test('starts no second GitHub command', () => {
    const text = print('lint', '--format', 'github');
    const lines = text.trimEnd().split('\n');
    expect(lines).toHaveLength(findings.length);
    for (const line of lines) expect(line).toMatch(/^::\w+ file=[^,:]+,line=\d+,col=\d+,title=[^,:]+::/);
    expect(text).not.toMatch(CONTROL);
  });

  test.each([
    ['mermaid', /"[^"<>`\n]*(<br\/>[^"<>`\n]*)?"/g],
    ['dot', /"([^"\\\n]|\\.)*"/g],
  ])('stays inside the labels of %s', (format, label) => {
    const text = print('graph', '--format', format);
    expect(text).toContain('img');
    expect(text.replace(label, '')).not.toMatch(/img|"|error/);
    expect(text).not.toMatch(CONTROL);
  });

  test('is no markup or mention in Markdown', () => {
    const changed = write(folder({ [`old/${FILE}`]: set('web') }), { [`new/${FILE}`]: set(NAME) });
    for (const cwd of [root, changed]) {
      const text = waves(cwd, 'diff', 'old', 'new', '--format', 'markdown').stdout;
      expect(text).toContain('&#60;img&#62;');
      expect(text).not.toContain('<img');
      expect(text.replace(/<pre>[^<]*<\/pre>/g, '')).not.toMatch(/@me|`@/);
      expect(text).not.toMatch(CONTROL);
    }
  });
});
