import { readFileSync } from "node:fs";

import { expect, test, callWebMcpTool } from "../support/test.js";
import { countDraws, getDrawCount, waitUntilIdle } from "../support/view.js";

// Small, because every pixel is drawn in software.
test.use({ viewport: { width: 640, height: 560 } });

async function openView3d(page, url) {
  await countDraws(page);
  await page.goto(url);
  await waitUntilIdle(page);
}

/** The brightness of the canvas alone, from 0 to 255, on a grid of 16 by 16. */
async function sampleBrightness(page) {
  await waitUntilIdle(page);
  const style = "body * { visibility: hidden !important } canvas.view3d.shown { visibility: visible !important }";
  await page.evaluate((style) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    document.adoptedStyleSheets = [sheet];
  }, style);
  const png = [...(await page.screenshot())];
  return page.evaluate(async (png) => {
    document.adoptedStyleSheets = [];
    const size = { resizeWidth: 16, resizeHeight: 16, resizeQuality: "high" };
    const context = new OffscreenCanvas(16, 16).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([new Uint8Array(png)]), size), 0, 0);
    return [...context.getImageData(0, 0, 16, 16).data].filter((_, index) => index % 4 === 1);
  }, png);
}

const measureDifference = (a, b) => Math.max(...a.map((value, index) => Math.abs(value - b[index])));
const getMean = (picture) => picture.reduce((a, b) => a + b) / picture.length;

test("the draws do not grow with the furniture, and stop at rest", async ({ page, alcove }) => {
  await openView3d(page, await alcove.importFlat());
  const countDrawsForHour = async (hour) => {
    const before = await getDrawCount(page);
    await callWebMcpTool(page, "set_time_of_day", { time: `${hour}:00` });
    await waitUntilIdle(page);
    return (await getDrawCount(page)) - before;
  };
  await alcove.call("place_furniture", { kind: "sofa", room: "living" });
  await waitUntilIdle(page);
  const one = await countDrawsForHour(10);
  await alcove.call("furnish_home");
  expect(Object.keys((await alcove.document()).items).length).toBeGreaterThanOrEqual(10);
  await waitUntilIdle(page);
  const many = await countDrawsForHour(11);
  expect(one).toBeGreaterThan(0);
  expect(many).toBeLessThanOrEqual(Math.min(one * 2, 100));

  // The agent's highlight ends by itself, with one more picture.
  await expect(async () => {
    const resting = await getDrawCount(page);
    await page.waitForTimeout(1000);
    expect(await getDrawCount(page)).toBe(resting);
  }).toPass({ timeout: 10_000 });
});

test("the picture follows the hour, and comes back after a lost context and a resize", async ({ page, alcove }) => {
  await openView3d(page, await alcove.importFlat());
  const day = await sampleBrightness(page);
  expect(Math.max(...day) - Math.min(...day)).toBeGreaterThan(40);

  await page.evaluate(() => {
    window.loss = document.querySelector("canvas.view3d").getContext("webgl2").getExtension("WEBGL_lose_context");
    window.loss.loseContext();
  });
  await expect(page.locator(".plan-view")).toBeVisible();
  await page.evaluate(() => window.loss.restoreContext());
  expect(measureDifference(await sampleBrightness(page), day)).toBeLessThan(4);

  await page.setViewportSize({ width: 500, height: 600 });
  await expect(page.locator("canvas.view3d")).toHaveJSProperty("width", 500);
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setDeviceMetricsOverride", { width: 400, height: 500, deviceScaleFactor: 1.5, mobile: false });
  await expect(page.locator("canvas.view3d")).toHaveJSProperty("width", 600);
  await session.detach();

  await callWebMcpTool(page, "set_time_of_day", { time: "night" });
  const night = await sampleBrightness(page);
  expect(getMean(night)).toBeLessThan(getMean(day) / 2);
  expect(Math.max(...night)).toBeGreaterThan(getMean(night) * 1.5);
});

test("the walk answers to keys and to its pad, and can be saved as a picture", async ({ page, alcove }) => {
  await openView3d(page, await alcove.importFlat());
  await page.getByRole("button", { name: "Walk", exact: true }).click();
  const start = await sampleBrightness(page);
  await page.keyboard.press("ArrowLeft", { delay: 900 });
  const turned = await sampleBrightness(page);
  expect(measureDifference(turned, start)).toBeGreaterThan(10);
  await page.getByRole("button", { name: "Walk ahead" }).click({ delay: 900 });
  expect(measureDifference(await sampleBrightness(page), turned)).toBeGreaterThan(10);

  await page.getByRole("button", { name: "3D", exact: true }).click();
  await waitUntilIdle(page);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("Export");
  await page.keyboard.press("Enter");
  const download = page.waitForEvent("download", { timeout: 120_000 });
  await page.getByRole("button", { name: /Picture of this view/ }).click();
  const png = readFileSync(await (await download).path());
  expect(Math.max(png.readUInt32BE(16), png.readUInt32BE(20))).toBe(3000);
  expect(png.length).toBeGreaterThan(300_000);
});

test("the slider moves between two layouts under one camera", async ({ page, alcove }) => {
  const url = await alcove.importFlat();
  await alcove.call("save_variant", { name: "Bare" });
  await alcove.call("furnish_home");
  await alcove.call("save_variant", { name: "Furnished" });
  await openView3d(page, url);
  await callWebMcpTool(page, "compare_variants", { a: "Bare", b: "Furnished" });
  const slider = page.getByRole("slider", { name: /first layout/ });
  await slider.fill("0");
  const furnished = await sampleBrightness(page);
  await slider.fill("100");
  const bare = await sampleBrightness(page);
  await slider.fill("50");
  const split = await sampleBrightness(page);
  const getHalf = (picture, right) => picture.filter((_, index) => (right ? index % 16 > 8 : index % 16 < 7));
  for (const [right, shown, other] of [[false, bare, furnished], [true, furnished, bare]]) {
    expect(measureDifference(getHalf(split, right), getHalf(shown, right))).toBeLessThan(4);
    expect(measureDifference(getHalf(split, right), getHalf(other, right))).toBeGreaterThan(10);
  }
});

test("the design board is photographed from the open page's view, and from above without it", async ({ page, alcove }) => {
  test.slow();
  const url = await alcove.importFlat();
  /** How bright the middle of the board's view is. */
  const measureBoardBrightness = async (query = "") => {
    const png = [...new Uint8Array(await (await fetch(`${url}/export/board${query}`)).arrayBuffer())];
    return page.evaluate(async (png) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      const size = { resizeWidth: 1, resizeHeight: 1, resizeQuality: "high" };
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(png)]), 100, 200, 1100, 760, size), 0, 0);
      return context.getImageData(0, 0, 1, 1).data[1];
    }, png);
  };
  const drawn = await measureBoardBrightness();
  await openView3d(page, url);
  await callWebMcpTool(page, "set_time_of_day", { time: "23:00" });
  const onScreen = await sampleBrightness(page);
  expect(await measureBoardBrightness()).toBeLessThan(drawn - 50);
  expect(measureDifference(await sampleBrightness(page), onScreen)).toBeLessThan(1);
  expect(await measureBoardBrightness("?room=living")).toBeGreaterThan(drawn - 60);
  await callWebMcpTool(page, "set_view", { view: "plan" });
  await expect.poll(measureBoardBrightness).toBe(drawn);
});
