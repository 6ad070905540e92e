import { readFileSync, writeFileSync } from "node:fs";

import { FLAT_FIXTURE_PATH } from "../support/alcove.js";
import { clickAt, openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const listItems = async (alcove) => Object.values((await alcove.document()).items);
const listKinds = async (alcove) => (await listItems(alcove)).map((item) => item.kind);

test("a bathroom is planned with a shower, then for a wheelchair, and undone in one step", async ({ alcove, page }) => {
  const flat = JSON.parse(readFileSync(FLAT_FIXTURE_PATH, "utf8"));
  Object.assign(flat.rooms[1], { name: "Bathroom", type: "bathroom" });
  writeFileSync(`${alcove.data}/bathroom.json`, JSON.stringify(flat));
  await openPlan(page, (await alcove.json("import", `${alcove.data}/bathroom.json`, "--home", "Flat")).url);
  await clickAt(page, [680, 200]);
  await page.getByRole("button", { name: "Plan the bathroom" }).click();
  await expect(page.locator(".layout-card svg")).toHaveCount(3);
  await page.getByRole("dialog").getByRole("button", { name: "Shower", exact: true }).click();
  await expect(page.locator(".layout-card").first()).toContainText("Shower on the");
  await page.getByText("Parts, about").first().click();
  await expect(page.locator(".layout-card").first()).toContainText("Shower tray");
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expect.poll(async () => (await listKinds(alcove)).sort()).toEqual(["mirror", "shower", "sink", "toilet", "towel_rail"]);
  const before = await listItems(alcove);

  await page.getByRole("button", { name: "Plan the bathroom" }).click();
  await page.getByRole("switch", { name: "Wheelchair clearances" }).click();
  await expect(page.locator(".layout-card").first()).toContainText("A turning circle of 150 cm stays clear.");
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expect.poll(() => listKinds(alcove)).toContain("grab_rail");
  await page.keyboard.press("Control+z");
  await expect.poll(() => listItems(alcove)).toEqual(before);
});

test("storage is fitted to a wall, shown open, and given other contents", async ({ alcove, page }) => {
  await openPlan(page, (await alcove.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url);
  await clickAt(page, [680, 200]);
  await page.getByRole("button", { name: "Add fitted storage" }).click();
  await page.getByRole("combobox", { name: "Wall" }).selectOption({ label: "North, 340 cm" });
  await expect(page.locator(".layout-card").first()).toContainText("340 cm on the north wall, hinged doors");
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expect.poll(() => listKinds(alcove)).toEqual(["built_in_wardrobe"]);

  await clickAt(page, [680, 30]);
  await expect(page.getByText("250 cm of hanging rail")).toBeVisible();
  await page.getByRole("switch", { name: "Show it open" }).click();
  await page.getByRole("combobox", { name: "Bay 2" }).selectOption({ label: "Long hanging" });
  await expect(page.getByText("333 cm of hanging rail")).toBeVisible();
  const [cupboard] = await listItems(alcove);
  expect(cupboard.shape.storage).toEqual({ contents: ["hanging", "hanging", "double_hanging", "shelves"], open: true });
});
