// Compares the frames of the example flat without a site and with 200 trees and 30 buildings: `npm run bench:site`.
// Prints one line of JSON for each view.
import { chromium } from "@playwright/test";

import { Alcove } from "../support/alcove.js";
import { getLaunchOptions } from "../support/browser.js";
import { waitUntilIdle } from "../support/view.js";

const [FRAME_COUNT, WIDTH, HEIGHT] = [process.env.FRAMES ?? 8, process.env.WIDTH ?? 1440, process.env.HEIGHT ?? 900].map(Number);
const VIEWS = ["3D", "Walk"];
const alcove = await new Alcove().start();
const browser = await chromium.launch(getLaunchOptions());

/** The CPU time of all of the browser's processes in ms. Software drawing makes that the cost of a frame. */
async function getCpuMs() {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, info) => sum + info.cpuTime * 1000, 0);
}

/** Waits until the frames so far are drawn. @param {import("@playwright/test").Page} page */
function flushFrames(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const gl = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas.view3d")).getContext("webgl2");
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  });
}

/** The CPU time in ms of a frame while the camera turns, and of the full frame at rest. @param {import("@playwright/test").Page} page */
async function measureFrames(page) {
  // Below the toast of the last edit, which would take the press.
  const [x, y] = [WIDTH * 0.4, HEIGHT * 0.2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  const durations = [];
  for (let frame = 1; frame <= FRAME_COUNT; frame++) {
    const start = await getCpuMs();
    await page.mouse.move(x + Math.min(frame, FRAME_COUNT - frame) * 10, y);
    await flushFrames(page);
    durations.push((await getCpuMs()) - start);
  }
  const start = await getCpuMs();
  await page.mouse.up();
  await waitUntilIdle(page);
  await flushFrames(page);
  return { movingMs: Math.round(durations.sort((a, b) => a - b)[FRAME_COUNT >> 1]), fullMs: Math.round((await getCpuMs()) - start) };
}

/** @param {import("@playwright/test").Page} page */
async function measureViews(page) {
  const results = [];
  for (const name of VIEWS) {
    await page.getByRole("button", { name, exact: true }).click();
    await waitUntilIdle(page);
    await flushFrames(page);
    results.push(await measureFrames(page));
  }
  return results;
}

try {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT }, reducedMotion: "reduce" });
  page.setDefaultTimeout(180_000);
  await page.goto(alcove.url);
  const bare = await measureViews(page);
  await page.getByRole("button", { name: "Plan", exact: true }).click();
  for (const [index, side] of ["north", "east", "south", "west"].entries()) {
    await alcove.call("edit_site", { action: "add_trees", side, species: "birch", count: 50, distance_cm: 500, depth_cm: 3000, width_cm: 7000 });
    await alcove.call("edit_site", { action: "add_building", side, storeys: 4, count: 7 + (index % 2), distance_cm: 4000, width_cm: 1100 });
  }
  await page.locator(".marks .site-building").nth(29).waitFor({ state: "attached" });
  for (const [index, site] of (await measureViews(page)).entries()) {
    const ratios = [site.movingMs / bare[index].movingMs, site.fullMs / bare[index].fullMs].map((ratio) => Number(ratio.toFixed(2)));
    console.log(JSON.stringify({ view: VIEWS[index], bare: bare[index], site, ratios }));
  }
} finally {
  await browser.close();
  await alcove.dispose();
}
