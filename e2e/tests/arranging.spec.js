import { readFileSync, writeFileSync } from "node:fs";

import { FLAT_FIXTURE_PATH } from "../support/alcove.js";
import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const listItems = async (alcove) => Object.values((await alcove.document()).items);

test("a room is furnished from one of three layouts, and then rearranged", async ({ alcove, page }) => {
  await openPlan(page, (await alcove.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url);
  await page.locator(".arrange-buttons").getByRole("button", { name: "Furnish" }).click();
  await expect(page.locator(".layout-plan > svg")).toHaveCount(3);
  await page.getByRole("button", { name: "Working" }).click();
  await expect(page.locator(".layout-card").first()).toContainText("desk");
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expect(page.getByRole("button", { name: "Rearrange" })).toBeVisible();
  const before = await listItems(alcove);
  expect(before.map((item) => item.kind)).toEqual(expect.arrayContaining(["sofa", "desk", "rug"]));

  await page.getByRole("button", { name: "Rearrange" }).click();
  await page.locator(".layout-card").first().getByRole("button", { name: "Save" }).click();
  await expect.poll(async () => Object.values((await alcove.document()).variants).map(({ room }) => room)).toEqual([expect.any(String)]);
  expect(await listItems(alcove)).toEqual(before);
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await waitUntilSaved(page);
  await expect.poll(() => listItems(alcove)).not.toEqual(before);
  expect((await alcove.call("get_conflicts", { home: "flat" })).counts.errors).toBe(0);
});

test("a room for a baby gets a cot", async ({ alcove, page }) => {
  await openPlan(page, (await alcove.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url);
  await page.locator(".arrange-buttons").getByRole("button", { name: "Furnish" }).click();
  await expect(page.locator(".layout-plan > svg")).toHaveCount(3);
  await page.getByRole("button", { name: "A baby" }).click();
  await expect(page.locator(".layout-card").first()).toContainText(/cot/i);
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expect.poll(async () => (await listItems(alcove)).filter((item) => item.kind === "cot").length).toBe(1);
  expect((await alcove.call("get_conflicts", { home: "flat" })).counts.errors).toBe(0);
});

test("the sofa faces the focus that is chosen", async ({ alcove, page }) => {
  await openPlan(page, (await alcove.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url);
  await page.locator(".arrange-buttons").getByRole("button", { name: "Furnish" }).click();
  await expect(page.locator(".layout-card").first()).toContainText("faces the TV");
  await page.getByLabel("Seats face").selectOption("view");
  await expect(page.locator(".layout-card").first()).toContainText("focus");
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expect(page.getByRole("button", { name: "Rearrange" })).toBeVisible();

  const { items, windows } = await alcove.json("export", "--format", "outline", "--home", "flat");
  const getMidpoint = ([ax, ay], [bx, by]) => [(ax + bx) / 2, (ay + by) / 2];
  const [backLeft, backRight, frontRight, frontLeft] = items.find((item) => item.kind === "sofa").polygon;
  const [back, front] = [getMidpoint(backLeft, backRight), getMidpoint(frontLeft, frontRight)];
  const getBearing = ([x, y]) => Math.atan2(y - back[1], x - back[0]);
  const cosines = windows.map(({ segment }) => Math.cos(getBearing(getMidpoint(segment[0], segment[1])) - getBearing(front)));
  expect(Math.max(...cosines)).toBeGreaterThan(0.82);
});

test("the whole home is furnished to a budget, and undone in one step", async ({ alcove, page }) => {
  await openPlan(page, (await alcove.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url);
  await page.getByRole("button", { name: "Furnish the whole home" }).click();
  await page.getByLabel("Budget").fill("1300");
  await page.getByRole("button", { name: "Furnish every room" }).click();
  await expect(page.getByText("Left out to keep to the budget")).toBeVisible();
  const spent = (await listItems(alcove)).reduce((sum, item) => sum + item.product.price.thousandths / 1000, 0);
  expect(spent).toBeGreaterThan(1130);
  expect(spent).toBeLessThanOrEqual(1300);
  expect((await alcove.document()).settings.budget).toEqual({ thousandths: 1_300_000, currency: "EUR" });
  await page.getByRole("button", { name: "Have a look" }).click();
  await page.keyboard.press("Control+z");
  await expect.poll(() => listItems(alcove)).toEqual([]);
});

test("the household is stored, and its unmet needs show until the home is furnished", async ({ alcove, page }) => {
  await openPlan(page, (await alcove.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url);
  await page.getByRole("button", { name: "Score this room" }).click();
  await page.getByRole("button", { name: "Who lives here" }).click();
  await page.getByLabel("Children").selectOption("1");
  await page.getByLabel("Age of child 1").selectOption("0");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.locator(".unmet-needs")).toContainText("No bed for the couple and the baby.");
  expect((await alcove.document()).settings.household).toEqual({ adults: 2, child_ages: [0] });

  await page.getByRole("button", { name: "Furnish the whole home" }).click();
  await expect(page.getByLabel("Age of child 1")).toHaveValue("0");
  await page.getByRole("button", { name: "Furnish every room" }).click();
  await expect.poll(async () => (await listItems(alcove)).map((item) => item.kind)).toEqual(expect.arrayContaining(["bed", "cot"]));
  await expect(page.locator(".unmet-needs")).not.toContainText("No bed");
});

test("delivery requires an entrance, animates the route and checks the lift", async ({ alcove, page }) => {
  const flat = JSON.parse(readFileSync(FLAT_FIXTURE_PATH, "utf8"));
  flat.items = [{ id: "sofa-1", kind: "sofa", polygon: [[130, 0], [370, 0], [370, 80], [130, 80]], bottom: 0, top: 78 }];
  flat.doors[0].kind = "door";
  writeFileSync(`${alcove.data}/sofa.json`, JSON.stringify(flat));
  await openPlan(page, (await alcove.json("import", `${alcove.data}/sofa.json`, "--home", "Flat")).url);
  await clickAt(page, [250, 40]);
  await expect(page.getByText("Which door is the front door?")).toBeVisible();
  await page.getByLabel("Front door").selectOption({ index: 1 });
  // The frame and the leaf leave 84.4 cm, for a sofa that is 78 cm wide on its back.
  await expect(page.locator(".delivery")).toContainText(/(5|6)(\.\d)? cm to spare at the front door/);
  await page.getByRole("button", { name: "Show the way in" }).click();
  await expect(page.locator(".marks .tag.good")).toHaveText(/^(5|6)(\.\d)? cm to spare$/);

  await page.getByRole("button", { name: "Front door, lift and stairs" }).click();
  await page.getByRole("switch", { name: "The building has a lift" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Measure the cabin width first.")).toBeVisible();
  const lift = { "Cabin width": 110, "Cabin depth": 140, "Cabin height": 215, "Door width": 90, "Door height": 200 };
  for (const [label, length] of Object.entries(lift)) {
    await page.getByLabel(label).fill(String(length));
    await page.getByLabel(label).blur();
  }
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.locator(".delivery")).toContainText("the lift's cabin");
});
