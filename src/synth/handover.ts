import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import type { Invocation } from '../repository/invocation';
import type { Staged } from './staging';

export const HANDOVER_VARIABLE = 'WAVES_SYNTH';

/** What `waves synth` tells the app that it runs. The two may be different releases, so fields are only ever added. */
export interface Request extends Invocation {
  /** The file for the app's reply. */
  readonly reply: string;
  /** The absolute output folder. */
  readonly output: string;
  /** Whether that is only the default, which an app's own `outdir` replaces. */
  readonly isDefault: boolean;
}

export interface Reply {
  readonly staged?: Staged;
  /** The app is a stock `App`, which writes its own files; only the findings count. */
  readonly stock?: boolean;
  /** Why the app could not do its job. */
  readonly error?: string;
}

/** Set when `waves synth` runs this process. */
export function currentRequest(): Request | undefined {
  const text = process.env[HANDOVER_VARIABLE];
  return text ? JSON.parse(text) : undefined;
}

export function sendReply(request: Request, reply: Reply): void {
  writeFileSync(request.reply, serialize(reply));
}

export function readReply(request: Request): Reply {
  return existsSync(request.reply) ? deserialize(readFileSync(request.reply)) : {};
}
