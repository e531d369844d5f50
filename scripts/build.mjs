// Compiles the package into build/.
import { execFileSync, execSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';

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
