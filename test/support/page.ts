// Reads the order and the simulation from the report's page.

import { simulate } from 'cdk8s-waves';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

export const PHONE = { viewport: { width: 390, height: 844 } };
export const DESKTOP = { viewport: { width: 1440, height: 900 } };

/** Waits until the page has run all its simulations. */
export const settled = (page: Page) => page.waitForFunction(() => !document.querySelector('[aria-busy]'));

export const nodeNamed = (page: Page, name: string) => page.locator(`.node[aria-label=${JSON.stringify(name)}]`);

export async function select(page: Page, name: string): Promise<void> {
  await nodeNamed(page, name).click();
  await settled(page);
}

export const groupNamed = (page: Page, name: string) => page.getByRole('group', { name, exact: true });

/** The full names of the nodes in one list of the selection. */
export const answered = (page: Page, title: string) =>
  groupNamed(page, title)
    .locator('button[aria-label]')
    .evaluateAll((buttons) => buttons.map(({ ariaLabel }) => ariaLabel));

/** How each arrow of a diagram is drawn. */
export async function lines(page: Page, title: string): Promise<string[]> {
  await settled(page);
  const figure = page.locator('figure', { has: page.locator('figcaption', { hasText: title }) });
  return figure
    .locator('.edge')
    .evaluateAll((edges) => edges.map(({ classList }) => classList[1].replace('line-', '')));
}

/** Whether all of an element is on the screen, with nothing cutting it off. */
export const isInView = (locator: Locator) =>
  locator.evaluate((element) => {
    const own = element.getBoundingClientRect();
    for (let outer = element.parentElement; outer; outer = outer.parentElement) {
      if (outer !== document.body && getComputedStyle(outer).overflowX === 'visible') continue;
      const { top, bottom, left, right } = outer.getBoundingClientRect();
      if (own.top < top - 1 || own.bottom > bottom + 1 || own.left < left - 1 || own.right > right + 1) return false;
      if (outer === document.body) break;
    }
    return own.height > 0;
  });

export const cardNamed = (page: Page, name: string) => page.getByRole('article', { name, exact: true });

/** Expects the cards to show what `simulate` returns for these options. */
export async function expectSimulation(page: Page, options): Promise<void> {
  const shown = await page.locator('#units article').evaluateAll((cards) =>
    cards.map((card) => {
      while (card.querySelector('.more')) card.querySelector<HTMLElement>('.more').click();
      const all = (root: Element, selector: string) =>
        [...root.querySelectorAll(selector)].map(({ textContent }) => textContent).sort();
      const [verdict] = all(card, '.heading .badge');
      return {
        name: all(card, 'h3')[0],
        isComplete: verdict.startsWith('complete'),
        isGated: verdict === 'awaits approval',
        rounds: [...card.querySelectorAll('.rounds .row')].map((row) => [all(row, 'b')[0], ...all(row, '.chip')]),
        untouched: all(card, '.not-started .chip'),
        failed: all(card, '.rounds .failing'),
        offline: all(card, '.rounds .offline'),
        blocked: all(card, '.rounds :is(.blocked, .gated)'),
        holds: all(card, '.message'),
      };
    }),
  );
  const expected = simulate(options).rollouts.map((result) => {
    const { name, untouched, failed, offline, blocked } = result;
    return {
      ...{ name, untouched, failed, offline, blocked },
      isComplete: result.outcome === 'complete',
      isGated: result.awaitsApproval !== undefined,
      rounds: result.rounds.map((targets, index) => [`round ${result.roundNumbers[index]}`, ...targets]),
      holds: result.holds.map(({ message }) => message).sort(),
    };
  });
  expect(shown).toEqual(expected);
}
