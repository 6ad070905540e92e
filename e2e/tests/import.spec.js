// Importing a floor plan in the page and on the command line.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import { MockModelServerHost } from "../support/ocr.js";
import { expect, getLaunchOptions, test as base } from "../support/test.js";

const test = base.extend({
  modelHost: async ({ stopped }, use) => {
    const host = new MockModelServerHost();
    Object.assign(stopped.env, await host.start());
    await use(host);
    host.stop();
  },
});
test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const planSvg = readFileSync(new URL("../../floorplan/tests/floorplan/read/flat.svg", import.meta.url), "utf8");
const EXPECTED_AREA_M2 = 48.2;

async function renderImage(page, html) {
  await page.setContent(`<div id="sheet" style="width: 700px; min-height: 300px; background: #fff">${html}</div>`);
  return page.locator("#sheet").screenshot();
}

async function openStudio(page, alcove) {
  await alcove.importFlat();
  await page.goto(alcove.url);
  await expect(page.locator(".studio.ready")).toBeAttached();
}

function dispatchFileEvent(page, eventType, name, bytes) {
  return page.evaluate(
    ([eventType, name, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(bytes)], name, { type: "image/png" }));
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(eventType === "drop" ? new DragEvent(eventType, options) : new ClipboardEvent(eventType, options));
    },
    [eventType, name, [...bytes]],
  );
}

function computeArea({ rooms }) {
  const computeDoubleArea = ({ polygon }) => polygon.reduce((sum, [x, y], index) => sum + polygon.at(index - 1)[0] * y - polygon.at(index - 1)[1] * x, 0);
  return rooms.reduce((sum, room) => sum + Math.abs(computeDoubleArea(room)), 0) / 2e4;
}

test("a dropped picture becomes a furnished home of the right size, with no errors", async ({ page, stopped }) => {
  test.slow();
  stopped.env.ALCOVE_MODELS = stopped.data;
  const alcove = await stopped.start();
  const image = await renderImage(page, planSvg);
  await openStudio(page, alcove);
  await dispatchFileEvent(page, "drop", "Our flat.png", image);

  const dialog = page.getByRole("dialog");
  await expect(dialog.locator(".import-room")).toHaveCount(4, { timeout: 60_000 });
  await expect(dialog).toContainText("The scale is a guess");
  await dialog.getByLabel("Or top to bottom").fill("2 m");
  await dialog.getByLabel("Or top to bottom").press("Enter");
  await expect(dialog).toContainText(/That makes the doors \d\d cm wide/);
  await dialog.getByLabel("Real width").fill("4,5 m");
  await dialog.getByLabel("Real width").press("Enter");
  await expect(dialog).not.toContainText("That makes the doors");
  await dialog.getByLabel("Used as").selectOption("studio");
  await expect(dialog.locator(".import-name", { hasText: "Studio" })).toBeVisible();
  await dialog.getByRole("button", { name: "Create and furnish" }).click();
  await dialog.getByRole("button", { name: "Have a look" }).click();
  await page.waitForURL(/\/h\/our-flat/);

  const home = await alcove.json("export", "--format", "outline", "--home", "Our flat");
  expect(Math.abs(computeArea(home) / EXPECTED_AREA_M2 - 1)).toBeLessThan(0.03);
  expect(home.rooms.map((room) => room.type)).toContain("studio");
  expect(home.items.map((item) => item.kind)).toEqual(expect.arrayContaining(["sofa", "bed"]));
  const { conflicts } = await alcove.call("get_conflicts", { room: "all", home: "Our flat" });
  expect(conflicts.filter((conflict) => conflict.severity === "error")).toEqual([]);
});

test("the page shows the OCR download's progress, and then the names and scale that were read", async ({ page, stopped, modelHost }) => {
  test.slow();
  const image = await renderImage(page, planSvg);
  await openStudio(page, await stopped.start());
  const resumeDownload = modelHost.pauseRecognizer();
  await dispatchFileEvent(page, "drop", "Our flat.png", image);

  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Downloading the text reader, once: 20 of 31 MB", { timeout: 60_000 });
  await expect(dialog.getByRole("progressbar")).toHaveJSProperty("value", 20 / 31);
  resumeDownload();
  await expect(dialog).toContainText("from the printed sizes: 2 of 2", { timeout: 60_000 });
  await expect(dialog.locator(".import-name")).toContainText([/Living room/]);
  await expect(dialog.locator(".import-name")).toContainText([/Bedroom/]);
});

test("the command line names a failed OCR download's status, and shows the next one's progress", async ({ page, stopped, modelHost }) => {
  test.slow();
  const file = join(stopped.data, "flat.png");
  writeFileSync(file, await renderImage(page, planSvg));
  modelHost.errorStatus = 503;
  expect((await stopped.run("read-plan", file)).stderr).toContain("127.0.0.1 answered HTTP 503");

  modelHost.errorStatus = 0;
  const { stdout, stderr } = await stopped.run("read-plan", file);
  expect(stderr.match(/\d+(?= of 31 MB)/g).map(Number)).toEqual([0, 5, 10, 15, 20, 25, 30, 31]);
  const outline = JSON.parse(stdout);
  expect(outline.rooms.map((room) => room.name)).toEqual(expect.arrayContaining(["Living room", "Bedroom", "Hall"]));
  expect(Math.abs((computeArea(outline) * outline.cm_per_px ** 2) / EXPECTED_AREA_M2 - 1)).toBeLessThan(0.03);
});

test("a pasted picture without a plan shows an error, and can be traced manually", async ({ page, alcove }) => {
  const image = await renderImage(page, "<h1>Dear agent,</h1><p>Thank you for the viewing.</p>");
  await openStudio(page, alcove);
  await dispatchFileEvent(page, "paste", "Letter.png", image);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("No floor plan was found", { timeout: 30_000 });
  await page.getByRole("button", { name: "Trace this picture by hand" }).click();
  await page.waitForURL(/\/h\/letter/);
  const { levels } = await alcove.json("export", "--format", "alcove", "--home", "Letter");
  expect(levels.ground.underlay.file).toHaveLength(64);
});

test("a read can be cancelled", async ({ page, alcove }) => {
  await openStudio(page, alcove);
  await page.route(/\/import\?/, () => {});
  await dispatchFileEvent(page, "drop", "Slow.png", [1]);
  const failedRequest = page.waitForEvent("requestfailed");
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
  expect((await failedRequest).url()).toContain("Slow.png");
  await expect(page.getByText("Drop or paste your floor plan here")).toBeVisible();
});

test("the picture goes to a model only when asked, and its answer names rooms and sets the scale", async ({ page, stopped }) => {
  test.slow();
  const requests = [];
  const rooms = [{ name: "LOUNGE", printed_size: "6.12 x 4.50 m", box: [540, 860, 114, 140] }];
  const model = createServer(async (request, response) => {
    requests.push(await json(request));
    response.end(JSON.stringify({ status: "completed", output: [{ type: "message", content: [{ text: JSON.stringify({ rooms }) }] }] }));
  }).listen(0, "127.0.0.1");
  await once(model, "listening");
  Object.assign(stopped.env, { ALCOVE_MODELS: stopped.data, ALCOVE_MODEL: "eyes", OPENAI_BASE_URL: `http://127.0.0.1:${model.address().port}/v1` });
  const file = join(stopped.data, "flat.png");
  writeFileSync(file, await renderImage(page, planSvg));

  expect((await stopped.json("read-plan", file)).cm_per_px).toBeNull();
  expect(requests).toEqual([]);
  const outline = await stopped.json("read-plan", file, "--ask-model");
  model.close();
  expect(requests).toMatchObject([{ model: "eyes", store: false }]);
  expect(outline.rooms.map((room) => room.name)).toContain("Lounge");
  expect(Math.abs((computeArea(outline) * outline.cm_per_px ** 2) / EXPECTED_AREA_M2 - 1)).toBeLessThan(0.03);
});
