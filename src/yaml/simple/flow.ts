// Reads a map or a list in brackets, such as `{ env: [dev, qa] }`, that is all on one line.
import type { Data } from '../../base/data';
import { plainScalar } from '../plain-scalar';

const DEEPEST = 10;

/** A key that is text without quotes. `__proto__` does not match. */
export const KEY = String.raw`[A-Za-z][\w./-]*`;
/** Text in quotes that has no escapes. */
export const QUOTED = String.raw`"[^"\\]*"|'[^']*'`;

const OPENING_OR_SCALAR = new RegExp(String.raw` *([[{]|${QUOTED}|[\w./$+][\w./$+%@=*-]*)`, 'y');
const KEY_AND_COLON = new RegExp(` *(${KEY}): `, 'y');
const COMMA = / *(,)/y;
const END_OF_LIST = / *(\])/y;
const END_OF_MAP = / *(\})/y;

export function scalarOf(written: string): unknown {
  return written[0] === '"' || written[0] === "'" ? written.slice(1, -1) : plainScalar(written);
}

/** Each method returns undefined if the text is not simple. */
class FlowReader {
  offset = 0;

  constructor(private readonly text: string) {}

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    return match?.[1];
  }

  value(depth: number): unknown {
    const token = this.take(OPENING_OR_SCALAR);
    if (token === undefined || depth > DEEPEST) return undefined;
    if (token === '[') return this.list(depth + 1);
    return token === '{' ? this.map(depth + 1) : scalarOf(token);
  }

  private list(depth: number): unknown[] | undefined {
    const list: unknown[] = [];
    if (this.take(END_OF_LIST)) return list;
    do {
      const item = this.value(depth);
      if (item === undefined) return undefined;
      list.push(item);
    } while (this.take(COMMA));
    return this.take(END_OF_LIST) ? list : undefined;
  }

  private map(depth: number): Data | undefined {
    const map: Data = {};
    if (this.take(END_OF_MAP)) return map;
    do {
      const key = this.take(KEY_AND_COLON);
      if (key === undefined || plainScalar(key) !== key) return undefined;
      const value = this.value(depth);
      if (value === undefined) return undefined;
      map[key] = value;
    } while (this.take(COMMA));
    return this.take(END_OF_MAP) ? map : undefined;
  }
}

/** The map or list at the start of `text`, and its length. The value is undefined if it is not simple. */
export function readFlow(text: string): { readonly value: unknown; readonly length: number } {
  const reader = new FlowReader(text);
  const value = reader.value(0);
  return { value, length: reader.offset };
}
