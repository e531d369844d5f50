// The tests and the manual's examples start thousands of short processes, which would spend half of their time on
// finding and compiling the same modules.
import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PRELOAD = fileURLToPath(new URL('code-cache-preload.cjs', import.meta.url));

/** Lets the Node.js processes that this one starts share their compiled code. Returns a function that deletes it. */
export default function startCodeCache() {
  const folder = mkdtempSync(join(tmpdir(), 'waves-code-'));
  process.env.CODE_CACHE_FOLDER = folder;
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(PRELOAD)}`;
  return () => {
    // A process that is just ending may still add entries, and cannot do so once the folder has another name.
    renameSync(folder, `${folder}-done`);
    rmSync(`${folder}-done`, { recursive: true, force: true });
  };
}
