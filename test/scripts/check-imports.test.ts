import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';

const ALLOWED = {
  'lib/index.ts': "export { Convoy } from './tiny/convoy';",
  'lib/tiny/convoy.ts': "import { CONVOY } from '../../src/engines/tiny/kinds';",
  'src/engines/index.ts': "export const load = () => require('./tiny');",
  'src/engines/tiny/kinds.ts': "export const CONVOY = new Kind({ name: 'Convoy' });",
  'src/engines/tiny/unit-types.ts': "export const TYPE = { kind: 'Column' }; TYPE.kind === 'Convoy';",
  'src/kube/files.ts': "// A file name, not a kind.\nconst FILE_NAMES = ['Convoy'];",
  'src/output/text.ts': "import '../model/unit'; const example = `import '../cli/main'`; type Kind = 'Convoy';",
};

const check = (files) =>
  run(PACKAGE_ROOT, process.execPath, ['scripts/check-imports.mjs', folder({ ...ALLOWED, ...files })]);

test('an engine may know itself, and the lists of engines may name it', () => {
  expect(check({}).status).toBe(0);
});

test('each way to break a layer or the engine seam is refused, with its place', () => {
  const faults = {
    'src/analysis/a.ts': ["import { CONVOY } from '../engines/tiny/kinds';", 'only the engine tiny may import'],
    'src/analysis/b.ts': ["import type { X } from '../engines/tiny';", 'only the engine tiny may import'],
    'src/analysis/c.ts': ["require('../engines/tiny/kinds');", 'only the engine tiny may import'],
    'src/engines/other/d.ts': ["import '../tiny/kinds';", 'only the engine tiny may import'],
    'lib/internal/e.ts': ["import '../tiny/convoy';", 'only the engine tiny may import'],
    'src/lint/f.ts': ["if (document.kind === 'Convoy') {}", 'tests for "Convoy"'],
    'src/lint/g.ts': ["switch (unit.type.kind) { case 'Column': }", 'tests for "Column"'],
    'src/lint/h.ts': ["['Convoy', 'Pod'].includes(kind);", 'tests for "Convoy"'],
    'src/lint/i.ts': ["unit.type.engine !== 'tiny';", 'tests for "tiny"'],
    'src/kube/m.ts': ['/kind: (Pod|Convoy)/.test(text);', 'tests for "Convoy"'],
    'src/lint/n.ts': ["const KIND = 'Convoy';", 'tests for "Convoy"'],
    'src/lint/o.ts': ['const weight = { Convoy: 1 }[kind];', 'tests for "Convoy"'],
    'src/plan/p.ts': ["import '../base/data';", 'src/plan is in no layer'],
    'src/model/j.ts': ["import '../analysis/a';", 'model may not import analysis'],
    'src/model/k.ts': ["import 'node:fs';", 'may not read or write files'],
    'src/cli/l.ts': ["import 'node:https';", 'nothing may use the network'],
  };
  const { status, stdout } = check(Object.fromEntries(Object.entries(faults).map(([file, [code]]) => [file, code])));
  expect(status).toBe(1);
  const lines = stdout.trim().split('\n');
  expect(lines).toHaveLength(Object.keys(faults).length);
  for (const [file, [, message]] of Object.entries(faults))
    expect(lines.find((line) => line.startsWith(`${file}:1 `))).toContain(message);
});
