// Makes the README's pictures from the running product: `npm run pictures`, after `./run` has built it.
import { mkdirSync, writeFileSync } from "node:fs";

import { chromium } from "@playwright/test";

import { Alcove } from "./support/alcove.js";
import { getLaunchOptions } from "./support/browser.js";
import { waitUntilIdle } from "./support/view.js";

const outputDirectory = new URL("../docs/pictures/", import.meta.url);
const alcove = await new Alcove().start();
const browser = await chromium.launch(getLaunchOptions());

/** @param {import("@playwright/test").BrowserContextOptions} options */
async function openExample(options) {
  const page = await browser.newPage({ reducedMotion: "reduce", colorScheme: "light", ...options });
  page.setDefaultTimeout(180_000);
  await page.goto(alcove.url);
  return page;
}

/**
 * Playwright writes no WebP, but the browser does.
 * @param {import("@playwright/test").Page} page
 * @param {string} name
 */
async function saveScreenshot(page, name) {
  // A lazy picture that is out of sight never loads.
  await page.waitForFunction(() =>
    [...document.images].every((image) => image.complete || !image.checkVisibility() || image.getBoundingClientRect().top > innerHeight),
  );
  const png = (await page.screenshot()).toString("base64");
  const webp = await page.evaluate(async (png) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(picture.width, picture.height);
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    const blob = await canvas.convertToBlob({ type: "image/webp", quality: 0.86 });
    return [...new Uint8Array(await blob.arrayBuffer())];
  }, png);
  writeFileSync(new URL(`${name}.webp`, outputDirectory), new Uint8Array(webp));
}

try {
  mkdirSync(outputDirectory, { recursive: true });
  const desktop = await openExample({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });
  await waitUntilIdle(desktop);
  await saveScreenshot(desktop, "day");
  await desktop.getByRole("button", { name: "Walk", exact: true }).click();
  await waitUntilIdle(desktop);
  await saveScreenshot(desktop, "walk");
  await desktop.getByRole("button", { name: "Plan", exact: true }).click();
  await desktop.locator("svg.plan-view").waitFor();
  await saveScreenshot(desktop, "plan");
  await desktop.close();

  const evening = await openExample({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5, colorScheme: "dark" });
  await waitUntilIdle(evening);
  const slider = evening.getByRole("slider", { name: "Time of day" });
  await slider.fill("18.5");
  await slider.blur();
  await waitUntilIdle(evening);
  await saveScreenshot(evening, "evening");
  await evening.close();

  const phone = await openExample({ viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true });
  await waitUntilIdle(phone);
  await saveScreenshot(phone, "phone");
} finally {
  await browser.close();
  await alcove.dispose();
}
