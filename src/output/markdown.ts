// Keeps the user's text plain in GitHub's Markdown.

import { printable } from './terminal';

const MAX_LINE_LENGTH = 600;

export const HTML_CHARACTERS = /[&<>]/g;
/** What GitHub could read as HTML, as Markdown, as a mention or as the start of a link. */
const MARKDOWN_CHARACTERS = /[&<>`*_[\]\\~|$@#!]|:(?=\/\/)|(?<=www)\./g;

/** Shortens a long line, and writes the `special` characters as HTML entities. */
export function escapeLine(text: string, special: RegExp): string {
  const shortened = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
  return printable(shortened).replace(special, (character) => `&#${character.charCodeAt(0)};`);
}

/** Shows the user's text as it is. GitHub makes no mentions, links or emoji inside a code element. */
export function code(text: string): string {
  return `<code>${escapeLine(text, MARKDOWN_CHARACTERS)}</code>`;
}
