import { readFileSync, writeFileSync } from "node:fs";

import { FLAT_FIXTURE_PATH } from "../support/alcove.js";
import { beginDrag, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** The flat, with a plant in the front door's way and a bench too close to the wardrobe. */
async function importFlatWithConflicts(alcove) {
  const createItem = (id, kind, [x, y], [width, depth], top) => ({
    id,
    kind,
    polygon: [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth]],
    bottom: 0,
    top,
  });
  const items = [
    createItem("plant-1", "plant", [50, 280], [50, 50], 130),
    createItem("wardrobe-1", "wardrobe", [175, 0], [150, 60], 210),
    createItem("bench-1", "bench", [195, 102], [110, 36], 45),
  ];
  const file = `${alcove.data}/troubled.json`;
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(FLAT_FIXTURE_PATH, "utf8")), items }));
  return (await alcove.json("import", file, "--home", "Flat")).url;
}

test("a conflict is drawn, fixed, dismissed and brought back", async ({ alcove, page }) => {
  await openPlan(page, await importFlatWithConflicts(alcove));
  const door = page.locator(".check", { hasText: "The front door only opens" });
  await expect(page.locator(".marks .tag.error")).toHaveText(/^\d+°$/);
  await door.getByRole("button", { name: "Fix" }).click();
  await expect(door).toHaveCount(0);
  expect((await alcove.call("get_conflicts", { home: "flat" })).counts.errors).toBe(0);

  const wardrobe = page.locator(".check", { hasText: "42 cm in front of the wardrobe" });
  await wardrobe.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByText("Everything here fits.")).toBeVisible();
  await page.locator(".check-fold summary", { hasText: "Dismissed" }).click();
  await page.getByRole("button", { name: "Bring back" }).click();

  await page.locator(".check-pins").getByRole("button", { name: "Fix" }).click();
  await expect(page.getByText("Everything here fits.")).toBeVisible();
  expect((await alcove.document()).items["bench-1"].at).toEqual([2500, 1380]);
});

test("routes, turning spaces and a drag's warnings are drawn", async ({ alcove, page }) => {
  await openPlan(page, await importFlatWithConflicts(alcove));
  await page.getByRole("button", { name: "Fix all in this room" }).click();
  await expect(page.getByText("Everything here fits.")).toBeVisible();

  await page.getByRole("switch", { name: "Show walking routes" }).click();
  await expect(page.locator(".marks .line.walk").first()).toBeAttached();
  // A warning that appears under the pointer would draw its fix as well.
  await page.mouse.move(0, 0);
  await page.getByRole("combobox", { name: "Clearances" }).selectOption("wheelchair");
  await expect(page.locator(".check-marks .area.good.dashed")).toHaveCount(2);
  await page.getByRole("combobox", { name: "Clearances" }).selectOption("off");
  await waitUntilSaved(page);

  await beginDrag(page, [250, 138], [250, 110]);
  await expect(page.locator(".drag-warning")).toContainText("in front of the wardrobe");
  await page.mouse.up();
});
