// Compiles the package into build/, unless that already comes from the same inputs.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeImportsLazy } from './lazy-imports.mjs';

const STAMP = 'build/inputs.sha256';

function hashOfInputs() {
  const inFolders = ['lib', 'src', 'schemas', 'scripts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const files = [...inFolders, 'tsconfig.json', 'package.json', 'package-lock.json'].filter((path) =>
    statSync(path).isFile(),
  );
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

// A global install from Git, which is how pre-commit installs a hook, leaves out the development packages.
if (!existsSync('node_modules/typescript'))
  execSync('npm ci --global=false --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund', {
    stdio: 'inherit',
  });

const inputs = hashOfInputs();
if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === inputs) process.exit(0);

rmSync('build', { recursive: true, force: true });
try {
  // `npm run typecheck` checks the types. Leaving that out here makes each install from Git faster.
  // Without `isolatedModules` in tsconfig.json, the compiler would still work out most types, and take twice as long.
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
} catch {
  process.exit(1);
}
makeImportsLazy('lib', 'src');
chmodSync('build/src/cli/main.js', 0o755);

// This module needs the development packages, so it is loaded after they are installed.
const { writeValidators } = await import('./validators.mjs');
writeValidators();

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
writeFileSync(STAMP, inputs);
