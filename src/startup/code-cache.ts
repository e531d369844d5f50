// Keeps modules, and the code that V8 compiled from them, for the next process.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { CacheFile, type SavedModule } from './cache-file';

/**
 * The cache is code that will be run. It is inside the package, so only someone who could edit the package can edit
 * it. `WAVES_CACHE_DIR` would not do: in CI that folder may be in the checkout, where a pull request can put files.
 */
const FOLDER = join(__dirname, '../../code-cache');

/** Makes a CommonJS module a function, without moving any of its lines. */
const WRAPPER_START = '(function (exports, require, module, __filename, __dirname) {';

/** Changes whenever a file does. It is undefined if there is no such file. */
export function stampOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  // A package manager may set the time of modification, but cannot set the time of change.
  return stats && `${stats.ctimeMs} ${stats.size}`;
}

export class CodeCache {
  private readonly saved: CacheFile;
  private readonly compiled = new Map<string, { stamp: string; source: string; script: Script }>();
  private isOutdated = false;

  constructor(name: string) {
    // The tag differs between versions of V8, and between the flags that affect its code.
    this.saved = new CacheFile(join(FOLDER, `${name}-${process.version}-${process.arch}-${cachedDataVersionTag()}`));
  }

  /** The script of a module. Running it gives the module's function. */
  compile(file: string, stamp: string): Script {
    const saved = this.saved.read(file, stamp);
    const source = saved?.source ?? `${WRAPPER_START}${readFileSync(file, 'utf8')}\n})`;
    const script = new Script(source, { filename: file, columnOffset: -WRAPPER_START.length, cachedData: saved?.code });
    this.compiled.set(file, { stamp, source, script });
    if ((!saved || script.cachedDataRejected) && !this.isOutdated) {
      this.isOutdated = true;
      // V8 compiles each function at its first call, so the code is complete only at the end.
      process.once('exit', () => this.saved.replace(this.modules()));
    }
    return script;
  }

  /** What this process compiled, and the other saved modules whose files are unchanged. */
  private *modules(): Iterable<[string, SavedModule]> {
    for (const [file, { stamp, source, script }] of this.compiled)
      yield [file, { stamp, source, code: script.createCachedData() }];
    for (const file of this.saved.files()) {
      const saved = this.compiled.has(file) ? undefined : this.saved.read(file, stampOf(file));
      if (saved) yield [file, saved];
    }
  }
}
