import { describe, expect, test } from 'vitest';
import { API, canary, findings, messagesOf, object, testErrors, yaml } from '../../../support/rollouts';

describe('analysis templates', () => {
  const metric = (fields = {}, url = 'http://metrics') => ({ name: 'errors', provider: { web: { url } }, ...fields });
  const template = (name, spec = {}) => object(API, 'AnalysisTemplate', name, { metrics: [metric({ name })], ...spec });
  const measuring = (fields, spec = {}) => template('a', { metrics: [metric(fields)], ...spec });
  const querying = (url, spec = {}) => template('a', { metrics: [metric({}, url)], ...spec });
  const use = (names, fields) => ({ templates: [...names].map((templateName) => ({ templateName })), ...fields });
  const step = (names, fields = {}) => canary({ steps: [{ analysis: use(names, fields) }] });
  const background = (names, fields = {}) => canary({ analysis: use(names, fields) });
  const declares = (value = undefined) => ({ args: [{ name: 'x', value }] });
  const passes = declares;
  const dryRun = (metricName) => ({ dryRun: [{ metricName }] });
  const counted = (value = undefined) => measuring({ interval: '1m', count: '{{args.x}}' }, declares(value));
  const everyMinute = (fields) => measuring({ interval: '1m', ...fields });

  testErrors('rollout/analysis', [
    [
      'two metrics named "errors"',
      [step('ab'), measuring({}), template('b', { metrics: [metric()] })],
      [step('aa'), measuring({})],
    ],
    [
      'two metrics named "b"',
      [step('az'), measuring({ name: 'b' }, use('b', {})), template('b')],
      [step('ab'), measuring({}, use('b', {})), template('b')],
    ],
    [
      'uses {{args.typo}}',
      [step('a'), querying('{{args.typo}}', declares('1'))],
      [step('a'), querying('{{ args.x }}', declares('1'))],
    ],
    [
      'uses {{args.x}}',
      [step('ab'), querying('{{args.x}}'), template('b', declares('1'))],
      [background('ab'), querying('{{args.x}}'), template('b', declares('1'))],
    ],
    [
      'uses {{args.x}}, which',
      [background('a', passes('1')), querying('{{args.x}}')],
      [background('az'), querying('{{args.x}}')],
    ],
    ['uses {{x}}', [step('a'), querying('{{x}}', declares('1'))], [step('a'), querying('{{ cookiecutter.host }}')]],
    ['does not close "{{args.x"', querying('{{args.x}', declares()), querying('{a="{{args.x}}"}', declares())],
    [
      'does not pass the argument "x"',
      [background('ab'), template('a', declares()), template('b', declares('1'))],
      [step('ab'), template('a', declares()), template('b', declares('1'))],
    ],
    [
      'two different defaults',
      [step('ab', passes('3')), template('a', declares('1')), template('b', declares('2'))],
      [step('ab'), template('a', declares('1')), template('b', declares('1'))],
    ],
    [
      'both value and valueFrom',
      [step('a'), template('a', { args: [{ name: 'x', value: '1', valueFrom: {} }] })],
      [step('a'), template('a', { args: [{ name: 'x', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } }] })],
    ],
    ['takes its count from an argument', [step('a', passes('3')), counted()], [step('a', passes('3')), counted('1')]],
    ['never ends', [step('a'), everyMinute({ count: '0' })], [step('a'), everyMinute({ count: '$COUNT' })]],
    [
      'with the arguments of Rollout web, the metric "errors" of AnalysisTemplate a has "5", which is not a duration',
      [background('a', passes('5')), measuring({ interval: '{{args.x}}' }, declares('1m'))],
      [background('a', passes('5m')), measuring({ interval: '{{args.x}}' }, declares('1'))],
    ],
    [
      'two dryRun rules for "a"',
      [step('a', dryRun('a')), template('a', dryRun('a'))],
      [step('a', dryRun('.*')), template('a', dryRun('a'))],
    ],
    [
      'two measurementRetention rules',
      [step('a'), template('a', { measurementRetention: [1, 2].map((limit) => ({ metricName: 'a', limit })) })],
      [step('a'), template('a', { measurementRetention: [{ metricName: 'a', limit: 1 }] })],
    ],
    ['rule "*" matches no metric', [step('a', dryRun('*')), template('a')], [step('az', dryRun('z')), template('a')]],
    ['have no metrics', [step('a'), template('a', { metrics: [] })], [step('az'), template('a', { metrics: [] })]],
    [
      'includes itself',
      [step('a'), template('a', use('b', {})), template('b', use('a', {}))],
      [step('ab'), template('a', use('c', {})), template('b', use('c', {})), template('c')],
    ],
    [
      'together, which are 4',
      everyMinute({ count: 3, failureLimit: 2, consecutiveSuccessLimit: 2 }),
      everyMinute({ count: 4, failureLimit: 2, consecutiveSuccessLimit: 2 }),
    ],
    ['inconclusiveLimit of 2', measuring({ count: 1, inconclusiveLimit: 2 }), measuring({ inconclusiveLimit: 2 })],
    [
      'switches off its failureLimit',
      measuring({ failureLimit: -1 }),
      measuring({ failureLimit: -1, consecutiveSuccessLimit: 1 }),
    ],
    ['failureLimit of -2', measuring({ failureLimit: -2 }), measuring({ failureLimit: 0 })],
    [
      'negative consecutiveErrorLimit',
      measuring({ consecutiveErrorLimit: -1 }),
      measuring({ consecutiveErrorLimit: 0 }),
    ],
    [
      'has 2 providers',
      measuring({ provider: { plugin: { a: {}, b: {} } } }),
      measuring({ provider: { plugin: { a: {} } } }),
    ],
  ]);

  test('an argument that a Rollout lists without a value is passed, as empty text', () => {
    expect(messagesOf({ 'all.yaml': yaml(step('a', passes()), template('a', declares())) })).toEqual([]);
  });

  test('a misspelt argument is one finding, however many Rollouts use the template', () => {
    const files = { 'a.yaml': yaml(querying('{{args.servce}}', { args: [{ name: 'service', value: 'web' }] })) };
    const users = { 'dev/web.yaml': yaml(step('a')), 'prod/web.yaml': yaml(step('a')) };
    expect(findings({ ...files, ...users })).toMatchObject([
      { severity: 'error', file: 'a.yaml', fix: expect.stringContaining('did you mean "service"?') },
    ]);
    expect(findings(files)).toMatchObject([{ severity: 'warning' }]);
  });

  test('templates with the same name in several environments are kept apart', () => {
    const files = {
      'dev/all.yaml': yaml(step('ab'), template('a'), template('b')),
      'prod/all.yaml': yaml(step('ab'), measuring({ name: 'b' }), template('b', { metrics: [metric({ name: 'a' })] })),
    };
    expect(messagesOf(files)).toEqual([]);
  });
});
