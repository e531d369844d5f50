import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The tests get a cache of their own, so that they neither read nor fill the user's. */
export default function setup() {
  process.env.WAVES_CACHE_DIR = mkdtempSync(join(tmpdir(), 'waves-cache-'));
  return () => rmSync(process.env.WAVES_CACHE_DIR, { recursive: true, force: true });
}
