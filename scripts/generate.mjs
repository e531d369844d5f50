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
import { writeValidators } from './validators.mjs';

const isCheck = process.argv.includes('--check');
const api = readPublicApi();
const schemas = generateSchemas();
const faults = [...apiFaults(api), ...schemas.faults];

function update(files) {
  for (const [file, text] of files) {
    if (existsSync(file) && readFileSync(file, 'utf8') === text) continue;
    if (isCheck) {
      faults.push(`${file} is out of date; run \`npm run generate\``);
      continue;
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    console.log(`wrote ${file}`);
  }
}

update(schemas.files);
// The pages show what the built CLI prints, so it must know the new schemas first.
if (!isCheck) writeValidators();
update([...docFiles(), ...rulePages(), apiPage(api)]);

for (const fault of faults) console.log(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
