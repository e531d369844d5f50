import type { Finding, Position } from './finding';
import { positionText } from './position';

/** Any error that waves throws on purpose. Its message is complete, and can be shown to a user as it is. */
export class WavesError extends Error {
  /** Where the cause is, if it is at one place in a file. The message starts with the same position. */
  declare readonly position?: Position;
  /** If a synth failed its checks, all of its findings, including warnings and info. For any other error it is empty. */
  declare readonly findings: readonly Finding[];

  /** @hidden Only waves creates these errors. */
  constructor(message: string, position?: Position) {
    super(position ? `${positionText(position)}: ${message}` : message);
    setHiddenProperty(this, 'name', 'WavesError');
    setHiddenProperty(this, 'findings', []);
    if (position) setHiddenProperty(this, 'position', position);
  }
}

/** Input that a command cannot work with. It has no stack, so that Node prints only the message. */
export class InputError extends WavesError {
  constructor(message: string, position?: Position) {
    super(message, position);
    this.name = 'InputError';
    this.stack = this.message;
  }
}

/** Sets a property that is not enumerable. Node prints every enumerable property of an uncaught error. */
export function setHiddenProperty(error: Error, key: string, value: unknown): void {
  Object.defineProperty(error, key, { value, writable: true, configurable: true });
}
