import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { preProcessFile } from 'typescript';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';

const manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** For example, `semver` for `semver/functions/satisfies`. */
function packageOf(specifier: string): string {
  const length = specifier.startsWith('@') ? 2 : 1;
  return specifier.split('/').slice(0, length).join('/');
}

/** The packages that any file of the build requires, including the compiled validators. */
function requiredPackages(): string[] {
  const files = readdirSync(join(PACKAGE_ROOT, 'build'), { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => file.endsWith('.js'))
    .flatMap(
      (file) => preProcessFile(readFileSync(join(PACKAGE_ROOT, 'build', file), 'utf8'), true, true).importedFiles,
    )
    .map(({ fileName }) => fileName)
    .filter((specifier) => !/^[.#]/.test(specifier) && !isBuiltin(specifier))
    .map(packageOf)
    .filter((name) => name !== manifest.name);
}

/** The packages that the compiler needs when a user imports waves. */
function packagesInPublicTypes(): string[] {
  const files = new Set([join(PACKAGE_ROOT, manifest.types)]);
  const packages = new Set<string>();
  // The loop also visits the files that it adds.
  for (const file of files) {
    const { importedFiles, typeReferenceDirectives } = preProcessFile(readFileSync(file, 'utf8'));
    for (const { fileName } of [...importedFiles, ...typeReferenceDirectives]) {
      if (fileName.startsWith('.')) files.add(declarationFileOf(join(dirname(file), fileName)));
      else packages.add(packageOf(fileName));
    }
  }
  return [...packages];
}

function declarationFileOf(path: string): string {
  return require.resolve(path).replace(/\.js$/, '.d.ts');
}

test('the dependencies are exactly the packages that the build requires, and tsx', () => {
  const needed = new Set([...requiredPackages(), 'tsx']);
  expect([...needed].sort()).toEqual(installed.toSorted());
});

test('tsx is needed: a project that does not list it still runs the app that `waves init` writes', () => {
  const root = folder({ 'package.json': '{ "private": true }' });
  expect(waves(root, 'init').status).toBe(0);
  expect(readFileSync(join(root, 'cdk8s.yaml'), 'utf8')).toContain('--require tsx/cjs');
  expect(readFileSync(join(root, 'package.json'), 'utf8')).not.toContain('tsx');
  expect(waves(root, 'synth').status).toBe(0);
});

test('the public types import only packages that are installed with waves and have types of their own', () => {
  const withTypes = installed.filter((name) => !(`@types/${name}` in manifest.devDependencies));
  const imported = packagesInPublicTypes();
  expect(imported).toContain('constructs');
  expect(imported.filter((name) => !withTypes.includes(name))).toEqual([]);
});
