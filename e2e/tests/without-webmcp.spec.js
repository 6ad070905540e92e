import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webmcp: false }) });

test("without WebMCP the page logs nothing, and a drag in 3D moves the piece", async ({ alcove, page }) => {
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await openPlan(page, await alcove.importFlat());
  expect(await page.evaluate(() => document.modelContext)).toBeUndefined();
  await (await alcove.agent("Ada"))("place_furniture", { home: "flat", kind: "sofa", x_cm: 250, y_cm: 180 });
  await expect(page.getByRole("button", { name: /^Undo: / })).toBeEnabled();
  await clickAt(page, [250, 180]);
  await page.keyboard.press("1");
  await page.locator("canvas.shown[data-settled]").waitFor();

  // The handles on its back and front give the sofa's place and direction on the screen.
  const getCenter = async (name) => {
    const box = await page.locator(`[data-handle=side-${name}]`).boundingBox();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [back, front] = [await getCenter("back"), await getCenter("front")];
  const interpolate = (fraction) => [0, 1].map((axis) => front[axis] + (back[axis] - front[axis]) * fraction - axis * 16);
  await page.mouse.move(...interpolate(0.5));
  await page.mouse.down();
  await page.mouse.move(...interpolate(1.9), { steps: 3 });
  await page.mouse.up();
  await waitUntilSaved(page);
  expect((await alcove.document()).items["sofa-1"].at[1]).toBe(470);
  expect(urls.filter((url) => /\/api\/tools|webmcp/.test(url))).toEqual([]);
});
