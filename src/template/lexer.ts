import { TemplateError } from './errors';

export interface Token {
  /** `symbol` is one of `| ( ) := = ,`. A field keeps its dot, and a variable its `$`. */
  readonly type:
    | 'text'
    | 'open'
    | 'close'
    | 'space'
    | 'symbol'
    | 'field'
    | 'variable'
    | 'word'
    | 'string'
    | 'character'
    | 'number'
    | 'end';
  readonly text: string;
  readonly offset: number;
}

export function syntaxError(message: string, offset: number): TemplateError {
  return Object.assign(new TemplateError(message), { offset });
}

const NAME = String.raw`[\p{L}\p{Nd}_]`;
const PATTERNS: [Token['type'], RegExp][] = [
  ['close', /[ \t\r\n]-\}\}|\}\}/y],
  ['space', /[ \t\r\n](?:[ \t\r\n](?!-\}\}))*/y],
  ['symbol', /:=|[|()=,]/y],
  ['string', /"(?:[^"\\\n]+(?![^"\\\n])|\\.)*"|`[^`]*`/y],
  ['character', /'(?:[^'\\\n]|\\.)*'/y],
  ['number', new RegExp(String.raw`(?:[-+]|\.?\d)(?:[eEpP][-+]|${NAME}|\.)*`, 'uy')],
  ['field', new RegExp(String.raw`\.${NAME}*`, 'uy')],
  ['variable', new RegExp(String.raw`\$${NAME}*`, 'uy')],
  ['word', new RegExp(`${NAME}+`, 'uy')],
];
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;
const OPEN = /\{\{(?:-[ \t\r\n])?/y;
const COMMENT = /\/\*.*?\*\//sy;

function matchAt(pattern: RegExp, source: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(source)?.[0];
}

function tokenAt(source: string, offset: number, opened: number): Token {
  for (const [type, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, offset);
    if (text === undefined) continue;
    const end = offset + text.length;
    if (['field', 'variable', 'word'].includes(type) && matchAt(AFTER_NAME, source, end) === undefined) {
      const hint =
        source[end] === '-' && type === 'field'
          ? '; read a key that holds a dash with index, as in (index . "my-key")'
          : '';
      throw syntaxError(`bad character ${JSON.stringify(source[end])} after ${text}${hint}`, end);
    }
    return { type, text, offset };
  }
  if (offset >= source.length) throw syntaxError('this {{ is never closed', opened);
  throw syntaxError(
    '"\'`'.includes(source[offset]) ? 'this quote is never closed' : `unexpected ${JSON.stringify(source[offset])}`,
    offset,
  );
}

const isSpace = (character: string | undefined): boolean => character !== undefined && ' \t\r\n'.includes(character);

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let offset = 0;
  for (;;) {
    const opened = source.indexOf('{{', offset);
    const open = opened < 0 ? '' : (matchAt(OPEN, source, opened) ?? '');
    let end = opened < 0 ? source.length : opened;
    while (open.length > 2 && end > offset && isSpace(source[end - 1])) end--;
    if (end > offset) tokens.push({ type: 'text', text: source.slice(offset, end), offset });
    if (opened < 0) return [...tokens, { type: 'end', text: '', offset: source.length }];
    offset = opened + open.length;
    let last: Token;
    if (source.startsWith('/*', offset)) {
      offset += matchAt(COMMENT, source, offset)?.length ?? source.length;
      const close = matchAt(PATTERNS[0][1], source, offset);
      if (close === undefined) throw syntaxError('a comment must end with */}}', opened);
      last = { type: 'close', text: close, offset };
      offset += close.length;
    } else {
      tokens.push({ type: 'open', text: '{{', offset: opened });
      do {
        last = tokenAt(source, offset, opened);
        tokens.push(last);
        offset += last.text.length;
      } while (last.type !== 'close');
    }
    while (last.text.length > 2 && isSpace(source[offset])) offset++;
  }
}
