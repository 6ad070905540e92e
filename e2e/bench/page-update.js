// Times the page's update after an agent's edit: from the commit's arrival until its panels and checks are current.
import { chromium } from "@playwright/test";

import { Alcove } from "../support/alcove.js";
import { getLaunchOptions } from "../support/browser.js";
import { assertOk, computePercentile, writeFlatsDocument } from "./homes.js";

const EDIT_COUNT = 60;
const WARM_UP_COUNT = 20;

/** Logs the duration of each socket message that carries a commit, with the effects that it causes. */
function timeCommits() {
  const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage"));
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(handler) {
      descriptor.set?.call(this, async (/** @type {MessageEvent} */ event) => {
        const startTime = performance.now();
        handler?.(event);
        // The page's effects run as microtasks, which 50 awaits are enough to drain.
        for (let turn = 0; turn < 50; turn++) await null;
        if (event.data.includes('"diff"')) console.info(`commit ${performance.now() - startTime}`);
      });
    },
  });
}

const alcove = await new Alcove().start();
const browser = await chromium.launch(getLaunchOptions());
try {
  const agent = await alcove.agent("Bench");
  for (const copyCount of [1, 10]) {
    const { home } = await alcove.json("import", await writeFlatsDocument(alcove, copyCount));
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
    await page.addInitScript(timeCommits);
    await page.goto(`${alcove.url}/h/${home}`);
    await page.locator(".studio.ready").waitFor();
    await page.getByRole("button", { name: "Plan", exact: true }).click();
    /** @type {number[]} */
    const durations = [];
    for (let index = 0; index < WARM_UP_COUNT + EDIT_COUNT; index++) {
      const logged = page.waitForEvent("console", (message) => message.text().startsWith("commit "));
      assertOk(await agent("move_furniture", { home, item: "coffee-table-1", dx_cm: index % 2 ? -1 : 1 }));
      durations.push(Number((await logged).text().split(" ")[1]));
    }
    const [median, p95] = [0.5, 0.95].map((fraction) => computePercentile(durations.slice(WARM_UP_COUNT), fraction));
    console.log(`${60 * copyCount} items: ${median} ms at the median, ${p95} ms at p95`);
    await page.close();
  }
} finally {
  await browser.close();
  await alcove.dispose();
}
