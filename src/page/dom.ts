/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

/** A string always becomes text, never markup. */
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number>;

function filled<E extends Element>(element: E, attributes: Attributes, children: readonly Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(text: string, act: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html('button', { type: 'button', ...attributes }, text);
  element.addEventListener('click', act);
  return element;
}

export const muted = (text: string): HTMLElement => html('span', { class: 'muted' }, text);

/** Draws the first `size` items, and more on demand. */
export function paged<T>(name: string, items: readonly T[], size: number, draw: (item: T) => Node): HTMLElement {
  const list = html('div', { class: name });
  const extend = (from: number, to: number): HTMLElement | undefined => {
    list.append(...items.slice(from, to).map(draw));
    if (to >= items.length) return undefined;
    const more = button(
      `${items.length - to} more`,
      () => {
        more.remove();
        list.tabIndex = -1;
        (extend(to, to + Math.max(size, 100)) ?? list).focus({ preventScroll: true });
      },
      { class: 'more' },
    );
    list.append(more);
    return more;
  };
  extend(0, size);
  return list;
}
