import { expect, test } from 'vitest';
import { APP, literal, Program } from '../../src/model/program';

test('a literal evaluates to the value that it was made from', () => {
  const value = JSON.parse('{ "__proto__": 1 }');
  Object.assign(value, {
    "it's": 'a\\n"b"\u2028',
    'two\nlines': '`${x}`\n\\',
    long: Array(40).fill('item'),
    empty: [{}, [], null],
  });
  expect(JSON.stringify(new Function(`return ${literal(value)}`)())).toBe(JSON.stringify(value));
});

test('names are numbered if they are taken or reserved', () => {
  const program = new Program();
  const ids = ['a/b', 'a-b', 'Default', 'constructor'].map((id) => program.free('app', id));
  expect(ids).toEqual(['a-b', 'a-b-2', 'Default-2', 'constructor-2']);
});

test('a program imports what it uses, from the right module', () => {
  const program = new Program();
  program.constant('1st-app', 'Chart', program.construct('Chart', APP, 'apps'));
  expect(program.text({ path: 'dist' }).split(/\n+/)).toEqual([
    "import { Chart } from 'cdk8s';",
    "import { GitOpsApp } from 'cdk8s-waves';",
    "const app = new GitOpsApp({ path: 'dist' });",
    "const _1stAppChart = new Chart(app, 'apps');",
    'app.synth();',
    '',
  ]);
});
