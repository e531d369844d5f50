// Loads the build and its main packages, and keeps their compiled code in CODE_CACHE_FOLDER for the next process.
// All other modules load as usual. code-cache.mjs turns this on.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname } = require('node:path');
const { Script } = require('node:vm');

const { CODE_CACHE_FOLDER } = process.env;
const ROOT = dirname(__dirname);
/** The packages that most runs load. They must be CommonJS, and must not call import(). */
const PACKAGES = ['cdk8s', 'commander', 'constructs', 'ignore', 'js-yaml', 'semver', 'yaml'];
const FOLDERS = [`${ROOT}/build/`, ...PACKAGES.map((name) => `${ROOT}/node_modules/${name}/`)];
/** Such as `./a.js` or `../../a/b`. */
const PLAIN_PATH = /^(\.\.?\/)+[\w-]+(\/[\w-]+)*(\.js)?$/;

/** These are saved when the process ends, because V8 compiles each function only at its first call. */
const unsaved = [];

/** An entry holds the source and then its code, so the code is never used for a file that has changed. */
function compile(file) {
  const source = Module.wrap(readFileSync(file, 'utf8').replace(/^#!/, '//'));
  const entry = `${CODE_CACHE_FOLDER}/${file.slice(ROOT.length).replaceAll('/', '+')}`;
  const saved = existsSync(entry) ? readFileSync(entry) : undefined;
  const length = Buffer.byteLength(source);
  const cachedData = saved?.toString('utf8', 0, length) === source ? saved.subarray(length) : undefined;
  const script = new Script(source, { filename: file, cachedData });
  // V8 rejects code from another version of itself.
  if (!cachedData || script.cachedDataRejected) unsaved.push({ entry, source, script });
  return script.runInThisContext();
}

/** Other processes use the folder at the same time, so an entry gets its name only when it is complete. */
function save({ entry, source, script }) {
  const draft = `${entry}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([Buffer.from(source), script.createCachedData()]), { flag: 'wx' });
    renameSync(draft, entry);
  } catch {
    // Some tests run waves as a user who cannot write to the folder.
  }
}

/** The .js file that a relative path names. This is called thousands of times, and path.join is too slow for that. */
function fileOf(path, folder) {
  if (path.startsWith('./')) return fileOf(path.slice(2), folder);
  if (path.startsWith('../')) return fileOf(path.slice(3), dirname(folder));
  return `${folder}/${path}${path.endsWith('.js') ? '' : '.js'}`;
}

/** Node.js needs as long to find a module as to compile it, so it is asked only about the less common cases. */
function requireFrom(parent, request) {
  if (!PLAIN_PATH.test(request)) return parent.require(request);
  const file = fileOf(request, parent.path);
  const known = require.cache[file];
  if (known?.loaded) return known.exports;
  if (known || !existsSync(file)) return parent.require(request);

  const child = Object.assign(new Module(file, parent), { filename: file, paths: parent.paths });
  require.cache[file] = child;
  try {
    run(child, file);
  } catch (error) {
    delete require.cache[file];
    throw error;
  }
  child.loaded = true;
  return child.exports;
}

function run(loading, file) {
  const ownRequire = (request) => requireFrom(loading, request);
  ownRequire.resolve = (request, options) => Module.createRequire(file).resolve(request, options);
  compile(file).call(loading.exports, loading.exports, ownRequire, loading, file, loading.path);
}

// tsx replaces the earlier steps of loading, but it still calls this one.
const compileAsUsual = Module.prototype._compile;
Module.prototype._compile = function (source, file, ...rest) {
  if (FOLDERS.some((folder) => file.startsWith(folder))) return run(this, file);
  return compileAsUsual.call(this, source, file, ...rest);
};

process.on('exit', () => unsaved.forEach(save));
