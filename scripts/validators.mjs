// Compiling a schema takes ajv longer than a whole lint run, so the validators are compiled ahead of time.
// They do not need ajv at run time, which test/dependencies.test.ts checks.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

const withoutDescriptions = (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value);

/** Compiles each file of schemas/ into build/validators/. Beside each goes the schema's text, without descriptions. */
export function writeValidators() {
  mkdirSync('build/validators', { recursive: true });
  for (const file of readdirSync('schemas')) {
    const ajv = new Ajv({ allErrors: true, inlineRefs: false, messages: false, strict: false, code: { source: true } });
    const schema = JSON.parse(readFileSync(`schemas/${file}`, 'utf8'), withoutDescriptions);
    const stem = `build/validators/${file.replace('.schema.json', '')}`;
    writeFileSync(`${stem}.schema.js`, `module.exports = ${JSON.stringify(JSON.stringify(schema))};\n`);
    writeFileSync(`${stem}.js`, standalone(ajv, ajv.compile(schema)));
  }
}
