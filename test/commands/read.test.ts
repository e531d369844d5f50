import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { applicationSet } from '../support/manifests';

const root = folder({ 'old/gone.yaml': applicationSet('gone'), 'new/web.yaml': applicationSet('web') });

test.each(['lint', 'plan', 'expand', 'simulate', 'graph', 'diff old new'])(
  '`waves %s` warns about each --only that matches no name',
  (command) => {
    const globs = ['gone', 'w*', 'wbe'].flatMap((glob) => ['--only', glob]);
    const { stderr } = waves(root, ...command.split(' '), ...globs);
    expect(stderr).toBe(
      'waves: --only "wbe" matches no name in this repository, so it selects nothing; did you mean "web"?\n',
    );
  },
);

test('of two paths that are equally near, the one with the same letters is suggested', () => {
  const { stderr } = waves(folder({ 'db/a.yaml': '', 'web/a.yaml': '' }), 'lint', 'wbe');
  expect(stderr).toBe('waves: wbe does not exist; did you mean "web"?\n');
});
