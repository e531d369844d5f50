import { gunzipSync } from 'node:zlib';
import { LIMITS } from '../../base/limits';
import { staysInside } from '../../base/tree';

/**
 * The files of a packaged chart, without the folder that contains them all.
 * Undefined if it is not an archive, is too large, or has a path that leads out of it.
 */
export function unpackChart(archive: Uint8Array): Map<string, Uint8Array> | undefined {
  let packed: Buffer;
  try {
    packed = gunzipSync(archive, { maxOutputLength: LIMITS.unpackedChartBytes });
  } catch {
    return undefined;
  }
  // Few repositories store a packaged chart, and the others start faster without this library.
  const { Parser } = require('tar') as typeof import('tar');
  const files = new Map<string, Uint8Array>();
  let isValid = true;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const path = entry.path.replace(/^(\.\/)?[^/]*\//, '');
      const chunks: Buffer[] = [];
      entry.on('data', (chunk) => chunks.push(chunk));
      entry.on('end', () => {
        if (!/File$/.test(entry.type)) return;
        if (staysInside(path)) files.set(path, Buffer.concat(chunks));
        else isValid = false;
      });
    },
  });
  parser.on('error', () => {
    isValid = false;
  });
  // The parser would unpack a second layer too, with no limit.
  const isPackedAgain = packed[0] === 0x1f && packed[1] === 0x8b;
  if (isPackedAgain) return undefined;
  parser.end(packed);
  return isValid && files.has('Chart.yaml') ? files : undefined;
}
