// Writes the files that are derived from the source. With --check it only fails if one is stale.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { apiReport } from './api-report.mjs';
import { docFiles } from './doc-examples.mjs';
import { rulePages } from './rule-pages.mjs';
import { schemaFiles } from './schemas.mjs';

const check = process.argv.includes('--check');
const stale = [...schemaFiles(), ...docFiles(), ...rulePages(), ...apiReport()].filter(
  ([file, text]) => !existsSync(file) || readFileSync(file, 'utf8') !== text,
);
for (const [file, text] of stale) {
  console.log(check ? `${file} is stale; run \`npm run generate\`` : `wrote ${file}`);
  if (check) continue;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
process.exitCode = check && stale.length > 0 ? 1 : 0;
