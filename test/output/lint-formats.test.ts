import { createRequire } from 'node:module';
import { join } from 'node:path';
import { lint, plan } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder } from '../support/files';
import { setWithUnknownField, setWithWarning } from '../support/lint';
import { PACKAGE_ROOT } from '../support/paths';

describe('the output of lint', () => {
  const root = folder({ 'a, b/web.yaml': setWithUnknownField, 'noisy.yaml': setWithWarning('noisy') });

  test("SARIF validates against the standard's schema", () => {
    const require = createRequire(join(PACKAGE_ROOT, 'node_modules/@microsoft/jest-sarif/package.json'));
    const Ajv = require('ajv');
    const ajv = new Ajv({ schemaId: 'auto', logger: false }).addMetaSchema(
      require('ajv/lib/refs/json-schema-draft-04.json'),
    );
    const withFix = folder({
      'a.yaml': setWithUnknownField,
      'b.yaml': setWithWarning('b').replace('Odd', 'PruneLats'),
    });
    const log = JSON.parse(waves(withFix, 'lint', '--format', 'sarif').stdout);
    expect(ajv.validate(require('./lib/schemas/sarif-2.1.0-rtm.5.json'), log) || ajv.errors).toBe(true);
    expect(log.runs[0].results.map(({ level }) => level)).toEqual(['error', 'warning']);
    expect(log.runs[0].results[1].fixes).toHaveLength(1);
  });

  test('GitHub annotations escape their properties', () =>
    expect(waves(root, 'lint', '--format', 'github').stdout).toMatch(
      /^::error file=a%2C b\/web.yaml,line=\d+,col=7,title=schema\/unknown-field::.*%0AFix: /,
    ));

  test('--max-warnings fails when there are more warnings', () =>
    expect(['0', '1'].map((most) => waves(root, 'lint', 'noisy.yaml', '--max-warnings', most).status)).toEqual([1, 0]));

  test('the library gives what the CLI prints', () => {
    expect({ version: 1, ...lint({ cwd: root }) }).toEqual(json(root, 'lint'));
    expect({ version: 1, ...plan({ cwd: root }) }).toEqual(json(root, 'plan'));
  });
});
