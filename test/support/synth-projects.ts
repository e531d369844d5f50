import { expect } from 'vitest';
import { waves } from './cli';
import { folder } from './files';
import { program } from './synth';

export const withApps = (...names) =>
  program(
    `const root = new w.AppOfApps(app, 'root');\n${names.map((name) => `new w.Application(root, '${name}', { source });`).join('\n')}`,
  );

export function synthesizedWithApps(...names) {
  const root = folder(withApps(...names));
  expect(waves(root, 'synth').status).toBe(0);
  return root;
}
