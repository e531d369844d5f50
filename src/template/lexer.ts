import { cached } from '../base/data';
import { escapeRegExp } from '../base/text';
import { syntaxError, type TemplateError } from './errors';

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

/** The texts that open and close an action. */
export interface Delimiters {
  readonly open: string;
  readonly close: string;
}

export const DOUBLE_BRACES: Delimiters = { open: '{{', close: '}}' };

/** The patterns that depend on the delimiters, and on the class of the characters in a name. */
function makeGrammar(delimiters: Delimiters, nameCharacter: string) {
  const closing = escapeRegExp(delimiters.close);
  const close = new RegExp(String.raw`[ \t\r\n]-${closing}|${closing}`, 'y');
  /** The tokens inside an action. The first pattern that matches is used. */
  const tokens: [Token['type'], RegExp][] = [
    ['close', close],
    ['space', new RegExp(String.raw`[ \t\r\n](?:[ \t\r\n](?!-${closing}))*`, 'y')],
    ['symbol', /:=|[|()=,]/y],
    ['string', /"(?:[^"\\\n]+(?![^"\\\n])|\\.)*"|`[^`]*`/y],
    ['character', /'(?:[^'\\\n]|\\.)*'/y],
    ['number', new RegExp(String.raw`(?:[-+]|\.?\d)(?:[eEpP][-+]|${nameCharacter}|\.)*`, 'uy')],
    ['field', new RegExp(String.raw`\.${nameCharacter}*`, 'uy')],
    ['variable', new RegExp(String.raw`\$${nameCharacter}*`, 'uy')],
    ['word', new RegExp(`${nameCharacter}+`, 'uy')],
  ];
  return {
    delimiters,
    open: new RegExp(String.raw`${escapeRegExp(delimiters.open)}(?:-[ \t\r\n])?`, 'y'),
    close,
    tokens: tokens.map(([type, pattern]) => ({ type, pattern })),
    /** What may follow a field, a variable or a word. */
    afterName: new RegExp(String.raw`[ \t\r\n.,|:()]|${closing}|$`, 'y'),
  };
}

type Grammar = ReturnType<typeof makeGrammar>;

// A pattern with a Unicode class takes long to compile, and few templates need one.
const asciiGrammarOf = cached((delimiters: Delimiters) => makeGrammar(delimiters, String.raw`\w`));
const unicodeGrammarOf = cached((delimiters: Delimiters) => makeGrammar(delimiters, String.raw`[\p{L}\p{Nd}_]`));

const COMMENT = /\/\*.*?\*\//sy;

function matchAt(pattern: RegExp, source: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.test(source) ? source.slice(offset, pattern.lastIndex) : undefined;
}

/** The name in a field or a variable, for the `names` of an error. */
export function namesIn({ type, text }: Token): string[] {
  if (type === 'field') return [text.slice(1)];
  return type === 'variable' ? [text] : [];
}

function badCharacterError(token: Token, character: string): TemplateError {
  const offset = token.offset + token.text.length;
  const message = `bad character ${JSON.stringify(character)} after ${token.text}`;
  if (character !== '-' || token.type !== 'field') return syntaxError(message, offset, namesIn(token));
  const hint = 'to read a key that contains a dash, use index, as in (index . "my-key")';
  return syntaxError(`${message}; ${hint}`, offset, [...namesIn(token), 'index']);
}

/** Reads one token of the action that starts at `actionStart`. */
function tokenAt(grammar: Grammar, source: string, offset: number, actionStart: number): Token {
  for (const { type, pattern } of grammar.tokens) {
    const text = matchAt(pattern, source, offset);
    if (text === undefined) continue;
    const token = { type, text, offset };
    const end = offset + text.length;
    const isName = type === 'field' || type === 'variable' || type === 'word';
    if (isName && matchAt(grammar.afterName, source, end) === undefined) throw badCharacterError(token, source[end]);
    return token;
  }
  if (offset >= source.length) throw syntaxError(`this ${grammar.delimiters.open} is never closed`, actionStart);
  if ('"\'`'.includes(source[offset])) throw syntaxError('this quote is never closed', offset);
  throw syntaxError(`unexpected ${JSON.stringify(source[offset])}`, offset);
}

/** Adds the tokens of an action, from `offset` to its end, and returns the token that closes it. */
function readAction(grammar: Grammar, source: string, offset: number, actionStart: number, tokens: Token[]): Token {
  tokens.push({ type: 'open', text: grammar.delimiters.open, offset: actionStart });
  let token = tokenAt(grammar, source, offset, actionStart);
  tokens.push(token);
  while (token.type !== 'close') {
    token = tokenAt(grammar, source, token.offset + token.text.length, actionStart);
    tokens.push(token);
  }
  return token;
}

/** Skips the comment at `offset`, and returns the token that closes its action. */
function skipComment(grammar: Grammar, source: string, offset: number, actionStart: number): Token {
  const comment = matchAt(COMMENT, source, offset);
  const end = comment === undefined ? source.length : offset + comment.length;
  const close = matchAt(grammar.close, source, end);
  if (close === undefined) throw syntaxError(`a comment must end with */${grammar.delimiters.close}`, actionStart);
  return { type: 'close', text: close, offset: end };
}

const isSpace = (character: string | undefined): boolean => character !== undefined && ' \t\r\n'.includes(character);

/** Splits a template into tokens. Comments are left out, and so is the white space that `{{-` and `-}}` remove. */
export function tokenize(source: string, delimiters: Delimiters): Token[] {
  const grammar = /[^\s -~]/.test(source) ? unicodeGrammarOf(delimiters) : asciiGrammarOf(delimiters);
  const tokens: Token[] = [];
  const addText = (start: number, end: number): void => {
    if (end > start) tokens.push({ type: 'text', text: source.slice(start, end), offset: start });
  };
  let offset = 0;
  while (true) {
    const actionStart = source.indexOf(delimiters.open, offset);
    if (actionStart < 0) break;
    const open = matchAt(grammar.open, source, actionStart) ?? delimiters.open;
    const trimsBefore = open !== delimiters.open;
    let textEnd = actionStart;
    while (trimsBefore && textEnd > offset && isSpace(source[textEnd - 1])) textEnd--;
    addText(offset, textEnd);

    const contentStart = actionStart + open.length;
    const close = source.startsWith('/*', contentStart)
      ? skipComment(grammar, source, contentStart, actionStart)
      : readAction(grammar, source, contentStart, actionStart, tokens);
    offset = close.offset + close.text.length;
    const trimsAfter = close.text !== delimiters.close;
    while (trimsAfter && isSpace(source[offset])) offset++;
  }
  addText(offset, source.length);
  tokens.push({ type: 'end', text: '', offset: source.length });
  return tokens;
}
