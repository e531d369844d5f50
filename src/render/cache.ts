// What waves keeps between runs. Deleting the folder loses nothing that cannot be rendered or fetched again.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { JobResult } from '../model/job';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const DAY = 24 * 60 * 60 * 1000;
const DAYS_KEPT = 30;

export function cacheFolder(): string {
  const { WAVES_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(WAVES_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'waves'));
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/**
 * The results of jobs, by a hash of their inputs. A result may contain Secrets, so it is encrypted with a key that is
 * derived from that hash and is stored nowhere. Only someone who has the inputs can read it.
 */
export class ResultCache {
  private readonly folder = join(cacheFolder(), 'rendered');
  private isSwept = false;

  private fileOf(hash: string): string {
    return join(this.folder, sha256(`name ${hash}`));
  }

  private keyOf(hash: string): Buffer {
    return Buffer.from(sha256(`key ${hash}`), 'hex');
  }

  /** An entry that is damaged or cannot be read counts as absent. */
  read(hash: string): JobResult | undefined {
    try {
      const stored = readFileSync(this.fileOf(hash));
      const decipher = createDecipheriv(CIPHER, this.keyOf(hash), stored.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(stored.subarray(-TAG_BYTES));
      const plain = Buffer.concat([decipher.update(stored.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      this.markAsUsed(hash);
      return JSON.parse(plain.toString());
    } catch {
      return undefined;
    }
  }

  /** A cache that cannot be written only makes the next run slower, so errors are ignored. */
  write(hash: string, result: JobResult): void {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.keyOf(hash), nonce);
    const encrypted = Buffer.concat([
      nonce,
      cipher.update(JSON.stringify(result)),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
    const draft = `${this.fileOf(hash)}.${nonce.toString('hex')}`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, encrypted);
      renameSync(draft, this.fileOf(hash));
      this.removeUnused();
    } catch {}
  }

  private markAsUsed(hash: string): void {
    try {
      utimesSync(this.fileOf(hash), new Date(), new Date());
    } catch {
      // A cache that is read-only is still of use.
    }
  }

  private removeUnused(): void {
    if (this.isSwept) return;
    this.isSwept = true;
    for (const file of readdirSync(this.folder).map((name) => join(this.folder, name))) {
      if (statSync(file).mtimeMs < Date.now() - DAYS_KEPT * DAY) rmSync(file, { force: true });
    }
  }
}
