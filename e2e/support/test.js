// The fixtures of every browser test: a running server, and a page that fails the test if it logs anything.
import { test as base, expect } from "@playwright/test";

import { Alcove } from "./alcove.js";

export { expect };
export { getLaunchOptions, listRegisteredTools, callWebMcpTool } from "./browser.js";

/** @typedef {{stopped: Alcove, alcove: Alcove, logged: string[]}} Fixtures */

export const test = /** @type {typeof base.extend<Fixtures>} */ (base.extend)({
  // A data directory whose server the test starts itself.
  stopped: async ({}, use) => {
    const alcove = new Alcove();
    await use(alcove);
    await alcove.dispose();
  },
  alcove: async ({ stopped }, use) => use(await stopped.start()),
  logged: async ({}, use) => use([]),
  page: async ({ page, logged }, use) => {
    page.on("pageerror", (error) => logged.push(String(error)));
    page.on("console", (message) => {
      // The browser's own notes on a refused request, a lost socket and software drawing are not the page's.
      if (!/Failed to load resource|WebSocket connection|GL Driver|software WebGL/.test(message.text())) logged.push(message.text());
    });
    await use(page);
    expect(logged).toEqual([]);
  },
});
