// V8 optimizes busy functions in four background threads, however few cores there are. A run of waves has hundreds of
// functions that are busy for a moment, so on a small machine those threads take a fifth of the main thread's time.
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';

const V8_THREADS = 4;

const spareCores = (): number => Math.max(1, availableParallelism() - 1);

/** The option for a new Node.js process that gives V8 no more threads than there are spare cores. */
export function threadOption(): string {
  return `--v8-pool-size=${Math.min(spareCores(), V8_THREADS)}`;
}

/** Once a flag has changed, Node.js has to compile each of its own modules that it has not loaded yet. */
function loadUsualBuiltIns(): void {
  void [process.stdout, process.stderr];
  // This loads the code that reads `exports` in a package.json.
  require.resolve('commander');
}

/**
 * A process that already runs cannot have fewer threads, so this lets a function run longer before it is optimized.
 * Later versions of V8 lack the flag, and have a cheaper compiler for such functions.
 */
export function optimizeLater(): void {
  if (spareCores() >= V8_THREADS || !process.versions.v8.startsWith('11.3.')) return;
  loadUsualBuiltIns();
  setFlagsFromString('--interrupt-budget=1000000');
}
