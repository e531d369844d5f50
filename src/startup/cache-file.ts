// The file of a code cache. It has the length of its index, the index as JSON, and then the source and the code of
// each module. A process reads only the modules that it loads.
import { closeSync, mkdirSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';

export interface SavedModule {
  /** The state of its file when that was read. */
  readonly stamp: string;
  readonly source: string;
  readonly code: Buffer;
}

/** `start` counts from the end of the index. The checksum covers the source and the code. */
type Entry = readonly [stamp: string, start: number, sourceLength: number, codeLength: number, checksum: number];

const HEADER_BYTES = 4;
const LONGEST_INDEX = 1 << 20;

export class CacheFile {
  private descriptor = -1;
  /** By the absolute path of each module. */
  private index: Readonly<Record<string, Entry>> = {};
  private bodyStart = 0;
  private buffer = Buffer.allocUnsafeSlow(1 << 18);

  /** The file stays open, so it can still be read after another process has replaced it. */
  constructor(private readonly path: string) {
    try {
      this.descriptor = openSync(path, 'r');
      const length = Math.min(this.bytesAt(0, HEADER_BYTES).readUInt32LE(), LONGEST_INDEX);
      this.index = { ...JSON.parse(this.bytesAt(HEADER_BYTES, length).toString()) };
      this.bodyStart = HEADER_BYTES + length;
    } catch {
      // A cache that is missing or damaged counts as empty.
    }
  }

  /** The result is overwritten by the next call. */
  private bytesAt(position: number, length: number): Buffer {
    if (length > this.buffer.length) this.buffer = Buffer.allocUnsafeSlow(length);
    return this.buffer.subarray(0, readSync(this.descriptor, this.buffer, 0, length, position));
  }

  files(): string[] {
    return Object.keys(this.index);
  }

  /** A module, if it was saved with this stamp and is not damaged. Its code is overwritten by the next call. */
  read(file: string, stamp: string | undefined): SavedModule | undefined {
    const entry = this.index[file];
    if (stamp === undefined || entry?.[0] !== stamp) return undefined;
    try {
      const [, start, sourceLength, codeLength, checksum] = entry;
      const bytes = this.bytesAt(this.bodyStart + start, sourceLength + codeLength);
      // V8 does not notice damaged code, and would crash on it.
      if (crc32(bytes, sourceLength) !== checksum) return undefined;
      return { stamp, source: bytes.toString('utf8', 0, sourceLength), code: bytes.subarray(sourceLength) };
    } catch {
      return undefined;
    }
  }

  /** Other processes may be opening the cache, so the new one gets its name only when it is complete. */
  replace(modules: Iterable<readonly [file: string, saved: SavedModule]>): void {
    const draft = `${this.path}.${process.pid}`;
    try {
      mkdirSync(dirname(draft), { recursive: true });
      // This fails early if the folder cannot be written, or if another thread of this process is writing.
      writeFileSync(draft, '', { flag: 'wx' });
    } catch {
      // Without a cache, the next process only starts more slowly.
      return;
    }
    try {
      writeFileSync(draft, toBytes(modules));
      // Windows cannot replace a file that is open.
      if (this.descriptor >= 0) closeSync(this.descriptor);
      this.index = {};
      renameSync(draft, this.path);
    } catch {
      rmSync(draft, { force: true });
    }
  }
}

function toBytes(modules: Iterable<readonly [string, SavedModule]>): Buffer {
  const index: Record<string, Entry> = {};
  const parts: Buffer[] = [];
  let start = 0;
  for (const [file, { stamp, source, code }] of modules) {
    const bytes = Buffer.concat([Buffer.from(source), code]);
    const sourceLength = bytes.length - code.length;
    index[file] = [stamp, start, sourceLength, code.length, crc32(bytes, sourceLength)];
    parts.push(bytes);
    start += bytes.length;
  }
  const indexBytes = Buffer.from(JSON.stringify(index));
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(indexBytes.length);
  return Buffer.concat([header, indexBytes, ...parts]);
}
