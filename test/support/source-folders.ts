import { join } from 'node:path';
import { expect } from 'vitest';
import { waves } from './cli';
import { filesIn, folder, withoutState } from './files';
import { BIN } from './paths';
import { program } from './synth';

export const FROM = ['synth', '--from', 'src'];
export const config = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;
export const outputOf = (root, inner = '') => withoutState(Object.keys(filesIn(join(root, 'dist', inner))));
export const bundle = (name = 'web', content = "{ directory: 'src' }") =>
  program(`new w.FleetBundle(new w.FleetRepo(app, 'edge'), '${name}', ${content});`);
export const child = (name) => program(`new w.Application(new w.AppOfApps(app, 'root'), '${name}', { source });`);

export function synthesized(files, ...args) {
  const root = folder(files);
  expect(waves(root, 'synth', ...args).status).toBe(0);
  return root;
}

/** Runs a synth in which `hook` is called before each call of the file system that it makes, with the name and arguments. */
export function hooked(hook) {
  const file = join(
    folder({
      'hook.cjs': `const fs = require('node:fs');
const real = { ...fs };
const hook = ${hook};
for (const name of ['renameSync', 'rmSync', 'mkdirSync']) fs[name] = (...values) => (hook(real, name, ...values), real[name](...values));`,
    }),
    'hook.cjs',
  );
  return ['--require', file, BIN, ...FROM];
}
