// Go templates cannot put the output of a template in a variable. This rewrites a template so that they need not.
import { syntaxError } from './errors';
import { DOUBLE_BRACES, type Token, tokenize } from './lexer';

/** A piece of a template: text, an action that prints a value, or any other action. */
interface Piece {
  readonly type: 'text' | 'value' | 'control';
  readonly text: string;
}

const CONTROL_WORDS = new Set(['if', 'else', 'end', 'range', 'with', 'break', 'continue']);
const WORDS_OF_NAMED_TEMPLATES = new Set(['define', 'block', 'template']);

function actionOf(tokens: readonly Token[]): Piece {
  const [first, second] = tokens.filter(({ type }) => type !== 'space');
  const text = tokens.map((token) => token.text).join('');
  const word = first?.type === 'word' ? first.text : '';
  if (WORDS_OF_NAMED_TEMPLATES.has(word)) throw syntaxError(`"${word}" cannot be used here`, first.offset);
  const setsVariable = first?.type === 'variable' && (second?.text === ':=' || second?.text === '=');
  return { type: CONTROL_WORDS.has(word) || setsVariable ? 'control' : 'value', text: text.trim() };
}

function piecesOf(template: string): Piece[] {
  const pieces: Piece[] = [];
  let action: Token[] = [];
  for (const token of tokenize(template, DOUBLE_BRACES)) {
    if (token.type === 'text') pieces.push({ type: 'text', text: token.text });
    else if (token.type === 'open') action = [];
    else if (token.type === 'close') pieces.push(actionOf(action));
    else action.push(token);
  }
  return pieces;
}

/** A call of `printf` that gives what some texts and values print. */
function printfOf(pieces: readonly Piece[]): string {
  const format = pieces.map(({ type, text }) => (type === 'text' ? text.replaceAll('%', '%%') : '%v')).join('');
  const values = pieces.flatMap(({ type, text }) =>
    type === 'text' ? [] : /^[.$][\w.]*$/.test(text) ? text : `(${text})`,
  );
  return ['printf', JSON.stringify(format), ...values].join(' ');
}

/** What a template prints, as a value that another template can use. */
export interface Captured {
  /** Actions that print nothing, and that must come before `pipeline`. It is empty for most templates. */
  readonly setup: string;
  readonly pipeline: string;
}

/** `variable` is a name such as `$text`, for the case that the template has an `if` or a loop. It throws a `TemplateError`. */
export function capture(template: string, variable: string): Captured {
  const pieces = piecesOf(template);
  if (pieces.every(({ type }) => type !== 'control')) return { setup: '', pipeline: printfOf(pieces) };
  const soFar: Piece = { type: 'value', text: variable };
  const actions = pieces.map((piece) =>
    piece.type === 'control' ? piece.text : `${variable} = ${printfOf([soFar, piece])}`,
  );
  // The `if` keeps the template's own variables from hiding those around it.
  const setup = [`${variable} := ""`, 'if true', ...actions, 'end'].map((action) => `{{- ${action} }}`).join('');
  return { setup, pipeline: variable };
}
