// Writes the files that are derived from the source. With --check it writes nothing, and fails if one is out of date.
// Either way it fails if the public API or a stored format is not fully documented.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { apiFaults } from './api-checks.mjs';
import { apiPage } from './api-page.mjs';
import { docFiles } from './doc-examples.mjs';
import { readPublicApi } from './public-api.mjs';
import { rulePages } from './rule-pages.mjs';
import { generateSchemas } from './schemas.mjs';

const isCheck = process.argv.includes('--check');
const api = readPublicApi();
const schemas = generateSchemas();
const faults = [...apiFaults(api), ...schemas.faults];

for (const [file, text] of [...schemas.files, ...docFiles(), ...rulePages(), apiPage(api)]) {
  if (existsSync(file) && readFileSync(file, 'utf8') === text) continue;
  if (isCheck) {
    faults.push(`${file} is out of date; run \`npm run generate\``);
    continue;
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(`wrote ${file}`);
}
for (const fault of faults) console.log(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
