// The small pieces that the views of facts share.
import type { Flag, Mention, Place, Tone } from '../analysis/report/facts';
import { button, type Child, html, muted, paged } from './dom';
import type { State } from './state';

/** Text in double quotes is the user's, so a backtick in it stays a backtick. */
const QUOTED_OR_CODE = /"(?:[^"\\`]|\\.|`[^"`]*`)*"|`([^`]+)`/g;

/** A sentence in which the parts between backticks are code. */
export function withCode(text: string): Child[] {
  const parts: Child[] = [];
  let end = 0;
  for (const { 0: whole, 1: code, index } of text.matchAll(QUOTED_OR_CODE)) {
    if (code === undefined) continue;
    parts.push(text.slice(end, index), html('code', {}, code));
    end = index + whole.length;
  }
  return [...parts, text.slice(end)];
}

export const paragraph = (text: string, className = ''): HTMLElement =>
  html('p', { class: className }, ...withCode(text));

/** An instruction after its label. The lines after the first are for the reader to paste. */
export function advice(label: string, text: string): HTMLElement {
  const [instruction, ...pasted] = text.split('\n');
  return html(
    'div',
    { class: 'advice' },
    html('p', {}, html('b', {}, `${label} `), ...withCode(instruction)),
    pasted.length > 0 && html('pre', { tabindex: 0 }, pasted.join('\n')),
  );
}

export const tag = (text: string, tone: Tone, title = text): HTMLElement =>
  html('span', { class: `tag ${tone}`, title }, text);

export const flagTag = ({ text, tone, title }: Flag): HTMLElement => tag(text, tone, title);

/** A link that leaves the page, or plain text if there is no address. */
export function outLink(text: string, url: string | undefined): HTMLElement {
  return url ? html('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, text) : html('span', {}, text);
}

export function placeView({ file, line, url, remark }: Place): HTMLElement {
  const link = outLink(line === undefined ? file : `${file}:${line}`, url);
  return html('span', { class: 'place' }, link, remark && ` (${remark})`);
}

/** A part that the reader can open. Its content is drawn only then. */
export function fold(summary: readonly Child[], draw: () => Child[], isOpen = false): HTMLElement {
  const content = html('div');
  const details = html('details', { class: 'fold' }, html('summary', {}, ...summary), content);
  const fill = (): void => {
    if (!content.hasChildNodes()) content.append(html('div', {}, ...draw()));
  };
  // The event `toggle` comes a moment after a press, so the press fills it too.
  for (const event of ['click', 'toggle']) details.addEventListener(event, fill);
  details.open = isOpen;
  if (isOpen) fill();
  return details;
}

export function section(id: string, title: string, aside: string, ...content: Child[]): HTMLElement {
  const heading = html('div', { class: 'heading' }, html('h2', {}, title), aside && muted(aside));
  return html('section', { id, class: 'facts', tabindex: -1 }, heading, ...content);
}

/** Searches the page, and goes to what the search finds among the targets. */
function find(state: State, text: string): void {
  state.select();
  state.search(text);
  const results = document.getElementById('resources');
  results?.scrollIntoView();
  results?.focus({ preventScroll: true });
}

/** A unit that is not drawn is still listed with its resources. */
function goTo(state: State, unit: string, target: string | undefined): void {
  if (state.canReveal(unit, target)) state.reveal(unit, target);
  else find(state, target ?? state.lookup.unit(unit)?.name ?? '');
}

/** A button that leads to an object, or only its name if it is not on the page. */
export function mentionView(state: State, { text, unit, target, search }: Mention): HTMLElement {
  if (unit !== undefined) return button(text, () => goTo(state, unit, target), { class: 'mention' });
  if (search !== undefined) return button(text, () => find(state, search), { class: 'mention' });
  return html('span', { class: 'mention' }, text);
}

export function mentionList(state: State, mentions: readonly Mention[], size = 8): HTMLElement {
  return paged('chips', mentions, size, (mention) => mentionView(state, mention));
}
