import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'waves-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export const folder = (files = {}) => write(mkdtempSync(join(scratch, 'case-')), files);

export function filesIn(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

export const withoutState = (paths) => paths.filter((path) => !/(^|\/)\.waves\//.test(path));
