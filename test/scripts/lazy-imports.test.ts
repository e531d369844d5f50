import ts from 'typescript';
import { expect, test } from 'vitest';
import { withLazyImports } from '../../scripts/lazy-imports.mjs';

/** Compiles and runs a module. `loaded` lists what it has required so far. */
function load(source, isLazy = true) {
  const compiled = ts.transpile(source, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  const lazy = withLazyImports(compiled, source);
  expect(lazy.split('\n')).toHaveLength(compiled.split('\n').length);
  const loaded = [];
  const exports = {};
  const fakeRequire = (name) => {
    loaded.push(name);
    return { __esModule: true, default: name, twice: (n) => 2 * n, Base: class {} };
  };
  new Function('require', 'exports', lazy)(Object.assign(fakeRequire, { isLazy }), exports);
  return { exports, loaded };
}

test('an import is loaded once, at its first use', () => {
  const { exports, loaded } = load(`
    import name from 'first';
    import { Base, twice } from './second';
    export const useFirst = () => name;
    export const useSecond = () => [twice(2), new Base() instanceof Base];`);
  expect(loaded).toEqual([]);
  expect(exports.useSecond()).toEqual([4, true]);
  expect(loaded).toEqual(['./second']);
  expect(exports.useFirst()).toBe('first');
  expect(loaded).toEqual(['./second', 'first']);
});

test('an import without names is loaded at once, and so is a base class', () => {
  const { loaded } = load("import './effect';\nimport { Base } from './base';\nexport class Own extends Base {}");
  expect(loaded).toEqual(['./effect', './base']);
});

test('a string that looks like an import stays as it is', () => {
  const { exports } = load("import { twice } from './math';\nexport const all = [twice(1), 'math_1.twice'];");
  expect(exports.all).toEqual([2, 'math_1.twice']);
});

test('under another loader, every import is loaded at once', () => {
  const { exports, loaded } = load("import { twice } from './math';\nexport const four = () => twice(2);", false);
  expect(loaded).toEqual(['./math']);
  expect([exports.four(), loaded]).toEqual([4, ['./math']]);
});
