/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

/** A string always becomes text, never markup. */
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number>;

function fillElement<E extends Element>(element: E, attributes: Attributes, children: readonly Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fillElement(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fillElement(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(text: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html('button', { type: 'button', ...attributes }, text);
  element.addEventListener('click', onClick);
  return element;
}

export const muted = (text: string): HTMLElement => html('span', { class: 'muted' }, text);

/** The "more" button adds at least this many items. */
const MIN_PAGE_SIZE = 100;

/** Draws the first `size` items, and a button that draws more. */
export function paged<T>(className: string, items: readonly T[], size: number, draw: (item: T) => Node): HTMLElement {
  const list = html('div', { class: className });
  /** Returns the new "more" button, if any items are left. */
  const appendItems = (from: number, to: number): HTMLElement | undefined => {
    list.append(...items.slice(from, to).map(draw));
    if (to >= items.length) return undefined;
    const showMore = (): void => {
      more.remove();
      const nextButton = appendItems(to, to + Math.max(size, MIN_PAGE_SIZE));
      // The focus was on the removed button. It moves to the next one, or else to the list.
      list.tabIndex = -1;
      (nextButton ?? list).focus({ preventScroll: true });
    };
    const more = button(`${items.length - to} more`, showMore, { class: 'more' });
    list.append(more);
    return more;
  };
  appendItems(0, size);
  return list;
}

/** A button that is pressed or not. Call the returned `paint` when that may have changed. */
export function toggle(
  text: string,
  isPressed: () => boolean,
  onClick: () => void,
  attributes: Attributes = {},
): { element: HTMLElement; paint: () => void } {
  const element = button(text, onClick, attributes);
  const paint = (): void => element.setAttribute('aria-pressed', String(isPressed()));
  paint();
  return { element, paint };
}

/** Scrolls an element to the middle of the main column, unless all of it is in view there already. */
export function scrollTo(element: Element): void {
  const own = element.getBoundingClientRect();
  const view = element.closest('main')?.getBoundingClientRect();
  const isInView = view && own.top >= view.top && own.bottom <= view.bottom;
  element.scrollIntoView({ block: isInView ? 'nearest' : 'center', inline: 'nearest' });
}
