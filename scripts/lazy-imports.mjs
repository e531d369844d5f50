// A command needs only part of what its modules import, and loading the rest would take longer than a small lint.
// So the build makes each import load at its first use. An import without names, which is there for its effect, stays.
// This applies only under the loader in src/startup/, whose `require` has `isLazy`. Another loader, such as that of Jest,
// may have forgotten its modules by the first use, and would then load a second copy.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** How tsc writes `import { a } from './b'`. It then writes each use of `a` as `b_1.a`. A default import is similar. */
const IMPORT = /^const (\w+_\d+) = (require\("[^"]+"\)|__importDefault\(require\("[^"]+"\)\));$/gm;

/** Rewrites what tsc made from `source`. Each line keeps its number. */
export function withLazyImports(compiled, source) {
  // A name that the source has too may be part of a string.
  const calls = new Map(
    Array.from(compiled.matchAll(IMPORT), ([, name, call]) => [name, call]).filter(([name]) => !source.includes(name)),
  );
  return compiled
    .replace(IMPORT, (line, name) =>
      calls.has(name) ? `var ${name} = require.isLazy ? undefined : ${calls.get(name)};` : line,
    )
    .replace(/\b\w+_\d+(?=\.)/g, (name) => (calls.has(name) ? `(${name} ??= ${calls.get(name)})` : name));
}

/** Rewrites the compiled files of these source folders in build/. */
export function makeImportsLazy(...folders) {
  for (const folder of folders) {
    const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
    for (const source of sources.map((name) => join(folder, name))) {
      const compiled = join('build', source.replace(/\.ts$/, '.js'));
      writeFileSync(compiled, withLazyImports(readFileSync(compiled, 'utf8'), readFileSync(source, 'utf8')));
    }
  }
}
