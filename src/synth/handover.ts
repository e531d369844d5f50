import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import type { Invocation } from '../repository/invocation';
import type { ReleaseRequest } from './release-store';
import type { Staged } from './staging';

export const HANDOVER_VARIABLE = 'WAVES_SYNTH';

/** What `waves synth` tells the app that it runs. The two may use different versions of waves, so fields are only ever added. */
export interface Request extends Invocation {
  /** The file for the app's reply. */
  readonly reply: string;
  /** The absolute output folder. */
  readonly output: string;
  /** True if `output` is only the default, so that the app's own `outdir` replaces it. */
  readonly isDefault: boolean;
  /** A file with a `ReleaseRequest`, which can be too long for the environment. */
  readonly releases?: string;
}

export interface Reply {
  readonly staged?: Staged;
  /** True if the app is a plain cdk8s `App`. That writes its own files, so only the findings in `staged` are used. */
  readonly stock?: boolean;
  /** Why the app could not do its job. */
  readonly error?: string;
}

/** The request, if `waves synth` started this process. */
export function currentRequest(): Request | undefined {
  const text = process.env[HANDOVER_VARIABLE];
  return text ? JSON.parse(text) : undefined;
}

export function releaseRequestOf(request: Request | undefined): ReleaseRequest | undefined {
  return request?.releases ? JSON.parse(readFileSync(request.releases, 'utf8')) : undefined;
}

export function sendReply(request: Request, reply: Reply): void {
  writeFileSync(request.reply, serialize(reply));
}

export function readReply(request: Request): Reply {
  return existsSync(request.reply) ? deserialize(readFileSync(request.reply)) : {};
}
