// What a tab remembers, where the focus goes, and how the page words things.
import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });
test.beforeEach(({ page }) => page.route("**/api/shop/picture*", (route) => route.abort()));

const getButton = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
const getMode = (page) => page.getByRole("group", { name: "Mode" }).locator("[aria-pressed=true]");
const getLevel = (page) => page.locator(".bottom-bar").getByLabel("Level");

async function chooseMenuEntry(page, entry) {
  await page.locator(".home-name").click();
  await getButton(page.getByRole("dialog"), entry).click();
}

test("a reload keeps the mode and the level, and an undo shows its own level", async ({ alcove, page }) => {
  const url = await alcove.importFlat();
  await alcove.call("edit_level", { add: "above", copy_walls: true });
  await alcove.call("place_furniture", { kind: "chair", room: "living" });
  await openPlan(page, url);
  await getButton(page, "Shop").click();
  await getLevel(page).selectOption("upstairs");
  await page.reload();
  await expect(getLevel(page)).toHaveValue("upstairs");
  await expect(getMode(page)).toHaveText("Shop");

  await getButton(page, /^Undo: /).click();
  await expect(getLevel(page)).toHaveValue("ground");
  await expect(getButton(page, /^Redo: /)).not.toHaveAccessibleName(/Undid/);
  await getLevel(page).selectOption("upstairs");
  await getButton(page, /^Redo: /).click();
  await expect(getLevel(page)).toHaveValue("ground");
  await expect(getButton(page, /^Undo: /)).not.toHaveAccessibleName(/Redid/);
});

test("an empty home opens on its plan, and Enter adds its first room", async ({ alcove, page }) => {
  await page.goto((await alcove.call("create_home", { name: "Flat" })).url);
  await expect(getMode(page)).toHaveText("Build");
  await getButton(page, "Draw the first room").click();
  await page.getByRole("dialog").getByLabel("Width", { exact: true }).fill("4.2 x 1.5 m");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await alcove.call("get_scene_summary")).rooms).toMatchObject([{ size_cm: [420, 150] }]);
});

test("the keyboard gets from a catalogue card to the width, and the page empties the home", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await page.locator(".product > button").first().focus();
  await page.keyboard.press("Enter");
  await expect(page.locator(".panel.right .panel-body")).toBeFocused();
  const width = page.getByLabel("Width", { exact: true });
  let tabCount = 0;
  for (; tabCount < 20 && !(await width.evaluate((input) => input === document.activeElement)); tabCount++) await page.keyboard.press("Tab");
  expect(tabCount).toBeLessThan(10);
  await page.locator("#surface").focus();
  await page.keyboard.press("e");
  await expect(width).toBeFocused();

  await chooseMenuEntry(page, "Empty the home");
  await waitUntilSaved(page);
  await expect.poll(async () => (await alcove.document()).items).toEqual({});
  await getButton(page.locator(".toast"), "Undo").click();
  await expect.poll(async () => Object.keys((await alcove.document()).items)).toHaveLength(1);
});

test("a home with a name of 97 characters is duplicated, and a new home keeps feet and inches", async ({ alcove, page }) => {
  const url = await alcove.importFlat();
  await alcove.call("update_home", { name: "n".repeat(97), units: "imperial" });
  await openPlan(page, url);
  await chooseMenuEntry(page, "All homes");
  await getButton(page, /^Duplicate n/).click();
  await expect(page).toHaveTitle(/^n{95} copy/);
  await page.locator(".studio.ready").waitFor();
  await chooseMenuEntry(page, "All homes");
  await getButton(page, /^Empty home/).click();
  await expect(page).toHaveTitle(/^My home/);
  expect((await alcove.document("My home")).settings.units).toBe("imperial");
});

test("gaps hide the wall lengths, the lift form names its unit, and an agent's request is not in the past", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  for (const x_cm of [100, 200, 300, 400]) await alcove.call("place_furniture", { kind: "chair", x_cm, y_cm: 150 });
  const wallLength = page.locator(".plan-view .dimension text").first();
  await expect(wallLength).toBeVisible();
  await clickAt(page, [200, 150]);
  await expect(page.locator(".tag.gap").first()).toBeVisible();
  await expect(wallLength).toBeHidden();

  await chooseMenuEntry(page, "Front door, lift and stairs");
  await page.getByRole("switch", { name: "The building has a lift" }).click();
  await expect(page.getByLabel("Cabin width, in cm")).toHaveValue("");
  await page.keyboard.press("Escape");

  const pendingCall = (await alcove.agent("Ada"))("clear_room", { room: "living" });
  await expect(page.locator(".proposal")).toContainText("Clear the living");
  await getButton(page.locator(".proposal"), "Apply").click();
  expect(await pendingCall).toMatchObject({ removed: 4 });
});
