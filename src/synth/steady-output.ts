// Lets a synth read the old output without holding its lock, which would keep other synths waiting for too long.

import { statSync } from 'node:fs';

const ATTEMPTS = 5;

/** Synth replaces the whole folder, so each new output has another identity. */
function identityOf(output: string): string | undefined {
  try {
    const { ino, birthtimeNs } = statSync(output, { bigint: true });
    return `${ino} ${birthtimeNs}`;
  } catch {
    // A folder that cannot be used is reported when it is read or written.
    return undefined;
  }
}

/** Runs `read` again if another synth replaced the output meanwhile, because it may have seen parts of both. */
export function withSteadyOutput<T>(output: string, read: () => T): T {
  for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
    const before = identityOf(output);
    try {
      const result = read();
      if (identityOf(output) === before) return result;
    } catch (error) {
      if (identityOf(output) === before) throw error;
    }
  }
  return read();
}
