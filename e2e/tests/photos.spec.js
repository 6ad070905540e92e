import { readFileSync } from "node:fs";

import AxeBuilder from "@axe-core/playwright";

import { openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** Makes the page's photographs `width` pixels wide, so that they are quick. */
function reducePhotoWidth(page, width) {
  return page.route("**/photos", (route) => {
    const body = route.request().postDataJSON();
    return route.continue(body ? { postData: JSON.stringify({ ...body, input: { ...body.input, width } }) } : {});
  });
}

test("Photo shows a first picture, and Cancel keeps nothing", async ({ alcove, page }) => {
  test.slow();
  await openPlan(page, await alcove.importFlat());
  await page.getByRole("button", { name: "Photo", exact: true }).click();
  await expect(page.getByRole("img", { name: "The photograph" })).toHaveJSProperty("naturalWidth", 480, { timeout: 90_000 });
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(page.getByRole("link", { name: "Download" })).toBeHidden();
  expect((await alcove.call("get_photos")).photos).toEqual([]);
});

test("a photograph is downloaded, marked out of date, taken again and deleted", async ({ alcove, page }) => {
  test.slow();
  await reducePhotoWidth(page, 96);
  await openPlan(page, await alcove.importFlat());
  await page.getByRole("button", { name: "Photo", exact: true }).click();
  const download = page.waitForEvent("download", { timeout: 90_000 });
  await page.getByRole("link", { name: "Download" }).click({ timeout: 90_000 });
  expect(readFileSync(await (await download).path()).subarray(0, 2)).toEqual(Buffer.from([0xff, 0xd8]));
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);

  await page.getByRole("button", { name: "Save this view" }).click();
  await page.getByLabel("Name of the view").fill("Corner");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Remove this saved view" })).toBeVisible();
  expect((await alcove.call("get_photos")).views).toEqual(["Corner"]);

  await page.keyboard.press("Escape");
  await alcove.call("place_furniture", { kind: "sofa", room: "living" });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("Photos and tour");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /Out of date/ }).click();
  await page.getByRole("button", { name: "Take again" }).click();
  await expect(page.locator(".photo-gallery > button")).toHaveCount(2, { timeout: 90_000 });
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.locator(".photo-gallery > button")).toHaveCount(1);
  expect((await alcove.call("get_photos")).photos).toMatchObject([{ outdated: true }]);
});

test("a view link opens the tour on a phone, and goes from room to room", async ({ stopped: alcove, page }) => {
  test.slow();
  await alcove.startHosted();
  await alcove.importFlat();
  for (const room of ["living", "bedroom"]) await alcove.call("render_view", { room, panorama: true, quality: "standard", width: 128 });
  const [link] = /http\S+/.exec((await alcove.run("link")).stdout) ?? [];
  await page.setViewportSize({ width: 390, height: 844 });
  const faces = page.waitForResponse("**/faces");
  await page.goto(`${link}#tour`);
  expect((await faces).headers()["content-type"]).toBe("image/jpeg");

  const panorama = page.getByRole("group", { name: /^Panorama/ });
  const doorway = panorama.getByRole("button", { name: "Bedroom" });
  const getHeading = (locator, name) => locator.evaluate((node, name) => parseFloat(getComputedStyle(node).getPropertyValue(name)), name);
  // Drags until the doorway is ahead.
  for (let count = 0; count < 24; count++) {
    if (Math.cos((((await getHeading(doorway, "--heading")) - (await getHeading(panorama, "--yaw"))) * Math.PI) / 180) > 0.97) break;
    await page.mouse.move(300, 200);
    await page.mouse.down();
    await page.mouse.move(180, 200);
    await page.mouse.up();
  }
  await doorway.click();
  await expect(panorama.getByRole("button", { name: /Living/ })).toHaveCount(1);
});
