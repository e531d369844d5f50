// Node.js takes longer to find and compile the modules of waves than waves takes to check a small repository.
// This loads the same files into the same `require.cache`, but from a code cache.
import type Module from 'node:module';
import { sep } from 'node:path';
import { CodeCache, stampOf } from './code-cache';

/** The packages that most runs need. Each must be plain CommonJS, with no `import()`. Node.js loads all others. */
const CACHED_PACKAGES = /^(cdk8s|commander|constructs|fastest-levenshtein|ignore|js-yaml|picocolors|semver|yaml)(\/|$)/;

/** The same as `node:module`, which takes longer to load. */
const NodeModule = module.constructor as typeof Module;

/** Such as `./a.js` or `../../a/b`. */
const PLAIN_PATH = /^(\.\.?\/)+([\w-][\w.-]*\/)*[\w-]+(\.js)?$/;

/** commander asks for this module at its start, and never uses it. So it is loaded at its first use. */
const CHILD_PROCESS = new Proxy({}, { get: (_, name) => require('node:child_process')[name] });

type ModuleFunction = (exports: unknown, require: unknown, module: Module, file: string, folder: string) => void;

/** How the modules of one package find other packages. */
interface Scope {
  readonly nodeRequire: NodeJS.Require;
  readonly resolved: Map<string, string>;
}

const scopeOf = (file: string): Scope => ({ nodeRequire: NodeModule.createRequire(file), resolved: new Map() });

/** This runs for thousands of imports, for which `path.join` is too slow. */
function pathFrom(folder: string, request: string): string {
  if (request.startsWith('./')) return pathFrom(folder, request.slice(2));
  if (request.startsWith('../')) return pathFrom(folder.slice(0, folder.lastIndexOf(sep)), request.slice(3));
  return folder + sep + (sep === '/' ? request : request.replaceAll('/', sep));
}

class Loader {
  /** The modules that this has loaded, or is still loading. */
  private readonly modules = new Map<string, Module>();

  constructor(private readonly cache: CodeCache) {}

  require(parent: Module, request: string, scope: Scope): unknown {
    if (request === 'node:child_process') return CHILD_PROCESS;
    if (request.startsWith('node:')) return require(request);
    if (request.startsWith('#validators/')) {
      // Node.js would find the same file through `imports` in package.json, but more slowly.
      const found = this.find(pathFrom(__dirname, `../../${request.slice(1)}.js`), scope);
      if (found) return found.exports;
    } else if (PLAIN_PATH.test(request)) {
      const path = pathFrom(parent.path, request);
      const found =
        this.find(path.endsWith('.js') ? path : `${path}.js`, scope) ?? this.find(`${path}${sep}index.js`, scope);
      if (found) return found.exports;
    } else if (CACHED_PACKAGES.test(request)) {
      const file = scope.resolved.get(request) ?? scope.nodeRequire.resolve(request);
      scope.resolved.set(request, file);
      const found = file.endsWith('.js') && this.find(file);
      if (found) return found.exports;
    }
    return (request.startsWith('.') ? NodeModule.createRequire(parent.filename) : scope.nodeRequire)(request);
  }

  /** Loads a file once. The result is undefined if there is no such file, or if Node.js has begun to load it. */
  private find(file: string, scope?: Scope): Module | undefined {
    const own = this.modules.get(file);
    if (own) return own;
    const fromNode = require.cache[file];
    if (fromNode) return fromNode.loaded ? fromNode : undefined;
    const stamp = stampOf(file);
    return stamp === undefined ? undefined : this.load(file, stamp, scope ?? scopeOf(file));
  }

  private load(file: string, stamp: string, scope: Scope): Module {
    const loading = new NodeModule(file);
    loading.filename = file;
    const ownRequire = (request: string): unknown => this.require(loading, request, scope);
    ownRequire.resolve = (request: string): string => NodeModule.createRequire(file).resolve(request);
    // scripts/lazy-imports.mjs says what this does.
    ownRequire.isLazy = true;
    this.modules.set(file, loading);
    require.cache[file] = loading;
    try {
      const run: ModuleFunction = this.cache.compile(file, stamp).runInThisContext();
      run.call(loading.exports, loading.exports, ownRequire, loading, file, loading.path);
      loading.loaded = true;
      return loading;
    } finally {
      if (!loading.loaded) {
        this.modules.delete(file);
        delete require.cache[file];
      }
    }
  }
}

/**
 * Makes `entry` load what it requires from now on through the code cache with this name. It has no effect under Jest
 * or in a bundle, which have a `require` of their own.
 */
export function useCodeCache(entry: NodeJS.Module, name: string): void {
  let loader: Loader | undefined;
  let scope: Scope | undefined;
  Reflect.set(entry, 'require', (request: string): unknown => {
    loader ??= new Loader(new CodeCache(name));
    scope ??= scopeOf(entry.filename);
    return loader.require(entry, request, scope);
  });
}
