import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { run } from './cli';
import { PACKAGE_ROOT } from './paths';

/**
 * Starts Chromium for the tests of a `describe`, and returns the function that opens a report in it.
 * A test fails on an error in the page, a breach of the page's policy, or a request for anything but the page.
 */
export function useBrowser() {
  let browser: Browser;
  const problems: string[] = [];

  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: run(PACKAGE_ROOT, 'sh', ['-c', 'command -v chromium']).stdout.trim(),
    });
  });
  afterAll(() => browser?.close(), 60_000);
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(problems.splice(0)).toEqual([]);
  });

  return async function open(file: string, options: BrowserContextOptions = {}): Promise<Page> {
    const page = await browser.newPage({ colorScheme: 'light', offline: true, ...options });
    const url = pathToFileURL(file).href;
    page.on('request', (request) => request.url().split('#')[0] !== url && problems.push(request.url()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    await page.goto(url);
    return page;
  };
}

export const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
export const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();
export const listed = (page: Page, name: string) =>
  page.getByRole('group', { name, exact: true }).getByRole('button').allTextContents();
