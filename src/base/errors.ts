import { type Position, positionText } from './position';

/** Any error that waves throws on purpose. Its message is complete, and can be shown to a user as it is. */
export class WavesError extends Error {
  /** Where the cause is, if it is in a file. The message starts with the same position. */
  readonly position?: Position;

  constructor(message: string, position?: Position) {
    super(position ? `${positionText(position)}: ${message}` : message);
    this.name = 'WavesError';
    if (position) this.position = position;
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
