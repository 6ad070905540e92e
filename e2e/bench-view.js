// Measures the 3D view of the example flat: `npm run bench:view`. Prints one line of JSON.
// With `-- MODEL.glb...`, ten of its seats, tables and shelves show those models in turn.
import { readFileSync } from "node:fs";

import { chromium } from "@playwright/test";

import { Alcove } from "./support/alcove.js";
import { getLaunchOptions } from "./support/browser.js";
import { countDraws, getDrawCount, waitUntilIdle } from "./support/view.js";

const FRAMES = 12;
const MODEL_COUNT = 10;
const alcove = await new Alcove().start();
const browser = await chromium.launch(getLaunchOptions());

/** The CPU time of all the browser's processes. Other load on the machine changes it less than it does the frame time. */
async function readCpuMs() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
}

/** @param {string[]} paths */
async function applyModels(paths) {
  const home = (await fetch(alcove.url)).url.split("/").pop();
  const agent = await alcove.agent("Benchmark");
  const ids = Object.keys((await alcove.document(home)).items).filter((id) => /^(sofa|armchair|chair|coffee-table|side-table|dining-table|tv-bench|sideboard|shelf)-/.test(id));
  if (ids.length < MODEL_COUNT) throw new Error(`Expected ${MODEL_COUNT} pieces to give a model; found ${ids}`);
  for (const [index, item] of ids.slice(0, MODEL_COUNT).entries()) {
    const result = await agent("set_appearance", { home, item, file: readFileSync(paths[index % paths.length], "base64") });
    if (!result.ok) throw new Error(result.detail);
  }
}

try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(180_000);
  if (process.argv[2]) await applyModels(process.argv.slice(2));
  await countDraws(page);
  await page.goto(alcove.url);
  await waitUntilIdle(page);
  const loaded = await getDrawCount(page);
  await page.waitForTimeout(2000);
  const rested = await getDrawCount(page);
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry instanceof PerformanceResourceTiming ? entry.encodedBodySize : 0), 0),
  );

  await page.mouse.move(576, 100);
  await page.mouse.down();
  const [startCpuMs, started] = [await readCpuMs(), performance.now()];
  for (let frame = 1; frame <= FRAMES; frame++) {
    await page.mouse.move(576 + frame * 10, 100);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const msPerFrame = Math.round((performance.now() - started) / FRAMES);
  const cpuMsPerFrame = Math.round(((await readCpuMs()) - startCpuMs) / FRAMES);
  const orbited = await getDrawCount(page);
  await page.mouse.up();
  await waitUntilIdle(page);
  const drawsPerFrame = Math.round((orbited - rested) / FRAMES);
  console.log(JSON.stringify({ bytes, drawsPerFrame, msPerFrame, cpuMsPerFrame, drawsAtRest: rested - loaded, drawsForFullFrame: (await getDrawCount(page)) - orbited }));
} finally {
  await browser.close();
  await alcove.dispose();
}
