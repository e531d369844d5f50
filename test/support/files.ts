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

/** Writes files, given as a map from path to content, and returns `root`. */
export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** A new temporary folder with these files. It is removed after the last test of the file. */
export const folder = (files = {}) => write(mkdtempSync(join(scratch, 'case-')), files);

/** Every file below a folder, as a map from path to text. */
export function filesIn(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

/** The paths that are not in a `.waves` folder. */
export const withoutState = (paths) => paths.filter((path) => !/(^|\/)\.waves\//.test(path));
