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
  // A new page takes a new process, so the next test gets the pages of this one.
  const idle: Page[] = [];
  const busy = new Map<Page, string>();

  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: run(PACKAGE_ROOT, 'sh', ['-c', 'command -v chromium']).stdout.trim(),
    });
  });
  afterAll(() => browser?.close(), 60_000);
  afterEach(() => {
    idle.push(...busy.keys());
    busy.clear();
    expect(problems.splice(0)).toEqual([]);
  });

  async function newPage(): Promise<Page> {
    const page = await browser.newPage({ offline: true });
    page.on('request', (request) => request.url().split('#')[0] !== busy.get(page) && problems.push(request.url()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    return page;
  }

  return async function open(
    file: string,
    options: Pick<BrowserContextOptions, 'viewport' | 'colorScheme'> = {},
  ): Promise<Page> {
    const page = idle.pop() ?? (await newPage());
    const url = pathToFileURL(file).href;
    busy.set(page, url);
    await page.setViewportSize(options.viewport ?? { width: 1280, height: 720 });
    await page.emulateMedia({ colorScheme: options.colorScheme ?? 'light' });
    await page.goto(url);
    return page;
  };
}

export const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
export const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();
export const listed = (page: Page, name: string) =>
  page.getByRole('group', { name, exact: true }).getByRole('button').allTextContents();
