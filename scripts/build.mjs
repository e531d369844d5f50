// Compiles the package into build/.
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

// A global install from Git, which is how pre-commit installs a hook, leaves out the development packages.
if (!existsSync('node_modules/typescript'))
  execSync('npm ci --global=false --include=dev --ignore-scripts', { stdio: 'inherit' });

rmSync('build', { recursive: true, force: true });
try {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
} catch {
  process.exit(1);
}
chmodSync('build/src/cli/main.js', 0o755);

// Compiling a schema takes ajv longer than a whole lint run, so validators are compiled here.
// They do not need ajv at run time, which test/dependencies.test.ts checks.
const { default: Ajv } = await import('ajv');
const { default: standalone } = await import('ajv/dist/standalone/index.js');
const withoutDescriptions = (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value);
mkdirSync('build/validators');
for (const file of readdirSync('schemas')) {
  const ajv = new Ajv({ allErrors: true, inlineRefs: false, messages: false, strict: false, code: { source: true } });
  const validate = ajv.compile(JSON.parse(readFileSync(`schemas/${file}`, 'utf8'), withoutDescriptions));
  writeFileSync(`build/validators/${file.replace('.schema.json', '.js')}`, standalone(ajv, validate));
}

// The page of `waves report`, with the simulator in it.
const { build } = await import('esbuild');
await build({
  entryPoints: ['src/page/main.ts', 'src/page/style.css'],
  outdir: 'build/page',
  bundle: true,
  minify: true,
  target: 'es2022',
  logLevel: 'warning',
});
rmSync('build/src/page', { recursive: true });
