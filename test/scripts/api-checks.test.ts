import { expect, test } from 'vitest';
import { apiFaults, schemaFaults } from '../../scripts/api-checks.mjs';
import { apiPage } from '../../scripts/api-page.mjs';
import { readPublicApi } from '../../scripts/public-api.mjs';
import { folder } from '../support/files';

const api = readPublicApi(
  folder({
    'src/model/hidden.d.ts': '/** Internal. */ export interface Hidden {}',
    'lib/index.d.ts': `import type { Hidden } from '../src/model/hidden';
      /** Not exported. */ interface Part {}
      /** Options. */
      export interface RunProps {
        /** How fast.
         * @default 5 | 6 */
        speed?: number | 'max';
        undocumented: string;
        /** Inline. */
        retry: {
          /** Has no default. */
          limit?: number;
        };
        /** Untyped. */ loose: any;
        /** Cannot be named. */ part: Part;
      }
      /** A result needs no defaults. */
      export interface Result {
        /** May be absent. */
        hidden?: Hidden;
      }
      /** Runs. */
      export declare function run(props: RunProps): Result;
      export {};`,
  }),
);

test('the API is refused for missing comments and defaults, `any`, and types that are internal or cannot be named', () => {
  expect(apiFaults(api)).toEqual([
    'src/model/hidden.ts: Hidden is internal, but run makes it public; declare a public type in lib/',
    'lib/index.ts: RunProps.undocumented has no doc comment',
    'lib/index.ts: RunProps.retry.limit is optional, and has no @default',
    'lib/index.ts: RunProps.loose has the type `any`',
    'lib/index.ts: RunProps.part has the type Part, which lib/index.ts does not export',
  ]);
});

test('the reference page has each signature, and each prop with its default', () => {
  const [, page] = apiPage(api);
  expect(page).toContain('**`run(props: RunProps): Result`**\n\nRuns.');
  expect(page).toContain('| `speed` | `number` or `"max"` | How fast. | 5 \\| 6 |');
  expect(page).toContain('| `part` | [`Part`](#part) | Cannot be named. | **required** |');
});

test('a schema is refused for missing descriptions and defaults, at any depth', () => {
  const item = { properties: { a: { description: 'A.' }, b: { description: 'B.', default: false } } };
  const schema = {
    properties: { list: { description: 'A list.', items: item } },
    required: ['list'],
    definitions: { Other: { properties: { c: {} }, required: ['c'] } },
  };
  expect(schemaFaults(schema, 'Top')).toEqual([
    'Top.list.a is optional, and has no @default',
    'Other.c has no doc comment',
  ]);
});
