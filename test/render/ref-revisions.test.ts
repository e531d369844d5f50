// Argo CD refuses a chart whose values come from another commit of the same repository.
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { app, chartIn, documents, OWN } from '../support/rendering';
import { needs } from '../support/requirements';

/** The tags v1.0.0 and same are one commit, and v2.0.0 is the next. */
function findingsFor(sources) {
  const cwd = commit(folder({ ...chartIn('web'), 'prod.yaml': 'a: 1' }));
  git(cwd, 'remote', 'add', 'origin', OWN);
  git(cwd, 'tag', 'v1.0.0');
  git(cwd, 'tag', 'same');
  git(commit(write(cwd, { 'prod.yaml': 'a: 2' })), 'tag', 'v2.0.0');
  write(cwd, { 'app.yaml': documents(app('web', undefined, { sources })) });
  return lint({ cwd }).findings.map(({ rule, message }) => `${rule}: ${message}`);
}

const chartAt = (targetRevision, valueFiles = ['$values/prod.yaml']) => ({
  repoURL: OWN,
  path: 'web',
  targetRevision,
  helm: { valueFiles },
});
const valuesAt = (targetRevision, rest = {}) => ({ repoURL: OWN, ref: 'values', targetRevision, ...rest });

describe('a chart and its values in one repository', needs('helm'), () => {
  test.each([
    ['v1.0.0', 'main'],
    ['main', 'v1.0.0'],
    ['v1.0.0', 'v2.0.0'],
    ['v9.0.0', 'HEAD'],
  ])('are refused at %s and %s', (chart, values) => {
    expect(findingsFor([chartAt(chart), valuesAt(values)])).toEqual([
      expect.stringMatching(`^render/invalid: .*values is at "${values}" and the chart is at "${chart}"`),
    ]);
  });

  test('two refs of a remote chart must agree too', () => {
    const helm = { valueFiles: ['$values/prod.yaml', '$old/prod.yaml'] };
    const remote = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0', helm };
    expect(findingsFor([remote, valuesAt('main'), valuesAt('v1.0.0', { ref: 'old' })])).toEqual([
      expect.stringContaining('$old is at "v1.0.0" and $values is at "main"'),
    ]);
  });

  test.each([
    ['two names of the main branch', [chartAt('HEAD'), valuesAt('main')]],
    ['two tags of one commit', [chartAt('v1.0.0'), valuesAt('same')]],
    ['two tags that Git lacks', [chartAt('v8.0.0'), valuesAt('v9.0.0')]],
    ['a ref that the chart does not use', [chartAt('v1.0.0', []), valuesAt('main')]],
    [
      'two URLs that Argo CD takes for different repositories',
      [chartAt('v1.0.0'), valuesAt('main', { repoURL: 'git@git.example.com:platform.git' })],
    ],
  ])('are accepted with %s', (_, sources) => expect(findingsFor(sources)).toEqual([]));
});
