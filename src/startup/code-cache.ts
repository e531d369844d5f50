// Keeps modules, and the code that V8 compiled from them, in one file for the next process.
// docs/architecture.md says why the file is inside the package.
import { closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** The state of a module's file when it was read, and where its source and its code are in the cache's body. */
type Entry = readonly [stamp: string, sourceStart: number, codeStart: number, end: number];

/** On disk it is a checksum of the rest, the length of the index, the index as JSON, and then the body. */
interface Contents {
  /** By the absolute path of each module. */
  readonly index: Readonly<Record<string, Entry>>;
  readonly body: Buffer;
}

interface Compiled {
  readonly stamp: string;
  readonly source: string;
  readonly script: Script;
}

const FOLDER = join(__dirname, '../../code-cache');
const CHECKSUM_BYTES = 4;
const HEADER_BYTES = 8;
const EMPTY: Contents = { index: {}, body: Buffer.alloc(0) };

/** Changes whenever a file does. It is undefined if there is no such file. */
export function stampOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  // A package manager may set the time of modification, but cannot set the time of change.
  return stats && `${stats.ctimeMs} ${stats.size}`;
}

/** A cache that is missing or damaged counts as empty. V8 does not notice damaged code, and would crash on it. */
function read(path: string): Contents {
  try {
    const bytes = readFileSync(path);
    if (bytes.readUInt32LE(0) !== crc32(bytes.subarray(CHECKSUM_BYTES))) return EMPTY;
    const bodyStart = HEADER_BYTES + bytes.readUInt32LE(CHECKSUM_BYTES);
    return { index: JSON.parse(bytes.toString('utf8', HEADER_BYTES, bodyStart)), body: bytes.subarray(bodyStart) };
  } catch {
    return EMPTY;
  }
}

function toBytes({ index, body }: Contents): Buffer {
  const indexBytes = Buffer.from(JSON.stringify(index));
  const bytes = Buffer.concat([Buffer.alloc(HEADER_BYTES), indexBytes, body]);
  bytes.writeUInt32LE(indexBytes.length, CHECKSUM_BYTES);
  bytes.writeUInt32LE(crc32(bytes.subarray(CHECKSUM_BYTES)), 0);
  return bytes;
}

/** A CommonJS module as a function. The first line starts in the column that `columnOffset` takes away again. */
const WRAPPER_START = '(function (exports, require, module, __filename, __dirname) {';

export class CodeCache {
  private readonly path: string;
  private readonly saved: Contents;
  private readonly compiled = new Map<string, Compiled>();
  private isOutdated = false;

  constructor(name: string) {
    // The tag differs between versions of V8, and between the flags that affect its code.
    this.path = join(FOLDER, `${name}-${process.version}-${process.arch}-${cachedDataVersionTag()}`);
    this.saved = read(this.path);
  }

  /** The script of a module. Running it gives the module's function. */
  compile(file: string, stamp: string): Script {
    const { index, body } = this.saved;
    const entry = index[file]?.[0] === stamp ? index[file] : undefined;
    const source = entry
      ? body.toString('utf8', entry[1], entry[2])
      : `${WRAPPER_START}${readFileSync(file, 'utf8')}\n})`;
    const cachedData = entry && body.subarray(entry[2], entry[3]);
    const script = new Script(source, { filename: file, columnOffset: -WRAPPER_START.length, cachedData });
    this.compiled.set(file, { stamp, source, script });
    if ((!entry || script.cachedDataRejected) && !this.isOutdated) {
      this.isOutdated = true;
      // V8 compiles each function at its first call, so the code is complete only at the end.
      process.once('exit', () => this.save());
    }
    return script;
  }

  /** What this process compiled, and the other saved modules whose files are unchanged. */
  private contents(): Contents {
    const index: Record<string, Entry> = {};
    const parts: Buffer[] = [];
    let length = 0;
    const add = (file: string, stamp: string, source: Buffer, code: Buffer): void => {
      index[file] = [stamp, length, length + source.length, length + source.length + code.length];
      parts.push(source, code);
      length += source.length + code.length;
    };
    for (const [file, { stamp, source, script }] of this.compiled)
      add(file, stamp, Buffer.from(source), script.createCachedData());
    const { body } = this.saved;
    for (const [file, [stamp, sourceStart, codeStart, end]] of Object.entries(this.saved.index)) {
      if (!this.compiled.has(file) && stampOf(file) === stamp)
        add(file, stamp, body.subarray(sourceStart, codeStart), body.subarray(codeStart, end));
    }
    return { index, body: Buffer.concat(parts) };
  }

  /** Other processes may be reading the cache, so the new one gets its name only when it is complete. */
  private save(): void {
    const draft = `${this.path}.${process.pid}`;
    let descriptor: number;
    try {
      mkdirSync(FOLDER, { recursive: true });
      descriptor = openSync(draft, 'wx');
    } catch {
      // Without a cache, the next process only starts more slowly.
      return;
    }
    try {
      writeFileSync(descriptor, toBytes(this.contents()));
      closeSync(descriptor);
      renameSync(draft, this.path);
    } catch {
      rmSync(draft, { force: true });
    }
  }
}
