import { join } from 'node:path';
import { expect } from 'vitest';
import { waves } from './cli';
import { filesIn, folder, withoutState } from './files';
import { BIN } from './paths';
import { program } from './synth';

export const SYNTH_FROM_SRC = ['synth', '--from', 'src'];
export const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;

/** The paths of the files in `dist`, or in one of its subfolders, without the state. */
export const outputOf = (root, inner = '') => withoutState(Object.keys(filesIn(join(root, 'dist', inner))));
export const bundleProgram = (name = 'web', content = "{ directory: 'src' }") =>
  program(`new w.FleetBundle(new w.FleetRepo(app, 'edge'), '${name}', ${content});`);
export const childProgram = (name) =>
  program(`new w.Application(new w.AppOfApps(app, 'root'), '${name}', { source });`);

/** A folder with these files, after a successful `waves synth`. */
export function synthesized(files, ...args) {
  const root = folder(files);
  expect(waves(root, 'synth', ...args).status).toBe(0);
  return root;
}

/**
 * Arguments for Node.js that run synth, and call `hook` before each rename, removal and new folder.
 * The hook gets the real `fs`, the name of the function and its arguments.
 */
export function synthArgsWithHook(hook) {
  const file = join(
    folder({
      'hook.cjs': `const fs = require('node:fs');
const real = { ...fs };
const hook = ${hook};
for (const name of ['renameSync', 'rmSync', 'mkdirSync']) fs[name] = (...values) => (hook(real, name, ...values), real[name](...values));`,
    }),
    'hook.cjs',
  );
  return ['--require', file, BIN, ...SYNTH_FROM_SRC];
}
