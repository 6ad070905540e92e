// The page does not mislead, hide the home or overwrite work.
import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const getButton = (page, name) => page.getByRole("button", { name, exact: true });

async function openFromMenu(page, name) {
  await page.locator(".home-name").click();
  await getButton(page, name).click();
}

test("no green tick shows in any room while the building has a warning", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await alcove.call("place_furniture", { kind: "plant", room: "living" });
  await expect(page.getByText("Everything here fits.")).toBeVisible();
  const [door] = Object.entries((await alcove.document()).openings).find(([, opening]) => opening.kind === "door" && !opening.entrance);
  await alcove.call("move_opening", { opening: door, width_cm: 71 });
  await page.getByRole("combobox", { name: "Clearances" }).selectOption("wheelchair");
  await expect(page.locator(".note.warning.check, .check-rooms button").first()).toBeVisible();
  await expect(page.getByText("Everything here fits.")).toBeHidden();
  await clickAt(page, [680, 200]);
  await expect(page.locator(".note.warning.check", { hasText: "Caused by the building" }).first()).toBeVisible();
});

test("a room's size shares a trailing unit, and a bare 4.2 asks for one", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await getButton(page, "Build").click();
  await getButton(page, "Add a room by its size").click();
  const width = page.getByRole("dialog").getByLabel("Width");
  await width.fill("4.2");
  await width.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Is that in metres?");
  await width.fill("4.2 x 1.5 m");
  await width.press("Enter");
  await expect(width).toHaveValue("420 cm");
  await expect(page.getByRole("dialog").getByLabel("Depth")).toHaveValue("150 cm");
  await page.keyboard.press("Escape");

  await getButton(page, "Room").click();
  await clickAt(page, [100, 470]);
  const entry = page.locator(".draw-bar").getByLabel("Width");
  await entry.fill("4.2");
  await entry.press("Enter");
  await expect(page.locator(".draw-bar")).toContainText("Is that in metres?");
  await entry.fill("4.2 x 1.5 m");
  await entry.press("Enter");
  await expect(page.locator(".panel.right .heading")).toContainText("6.3 m²");
});

test("saving under a layout's name asks first, and Delete leaves a locked item", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await alcove.call("save_variant", { name: "Airy" });
  for (const x_cm of [150, 350]) await alcove.call("place_furniture", { kind: "chair", x_cm, y_cm: 150 });
  await alcove.call("update_item", { item: "chair-1", locked: true });
  const getItemCounts = async () => Object.values((await alcove.document()).variants).map(({ items }) => Object.keys(items).length);
  await openFromMenu(page, "Saved layouts");
  await page.getByLabel("A name for the layout as it is now").fill("airy");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText('"Airy" is saved already');
  expect(await getItemCounts()).toEqual([0]);
  await page.getByRole("dialog").getByRole("button", { name: "Replace" }).click();
  await expect.poll(getItemCounts).toEqual([2]);
  await page.keyboard.press("Escape");

  await clickAt(page, [150, 150]);
  await page.keyboard.press("Delete");
  await expect(page.locator(".toast.failed")).toContainText("is locked");
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await waitUntilSaved(page);
  expect(Object.keys((await alcove.document()).items)).toEqual(["chair-1"]);
});

test("on a phone a proposal and the plan are both visible, with the sheet up or down", async ({ page, alcove }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openPlan(page, await alcove.importFlat());
  await getButton(page, "Details").click();
  const agent = await alcove.agent("Ada");
  await agent("propose_changes", { reason: "A seat", calls: [{ tool: "place_furniture", input: { kind: "sofa", room: "living" } }] });
  const card = page.getByRole("group", { name: "Proposal" });
  for (const isRaised of [false, true]) {
    if (isRaised) await getButton(page, "Details").click();
    await expect(card.getByRole("button", { name: "Apply" })).toBeInViewport({ ratio: 1 });
    await expect(async () => {
      const [above, plan, below] = await Promise.all([card, page.locator(".uncovered"), page.locator(".sheet")].map((part) => part.boundingBox()));
      expect(plan.y).toBeGreaterThanOrEqual(above.y + above.height - 1);
      expect(plan.y + plan.height).toBeLessThanOrEqual(below.y + 1);
      expect(plan.height).toBeGreaterThan(200);
    }).toPass({ timeout: 10_000 });
  }
});

test("panels are opaque in both color schemes, and the file picker filters no format", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  for (const [colorScheme, expected] of [["light", "rgb(255, 253, 249)"], ["dark", "rgb(38, 35, 32)"]]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator(".panel.left")).toHaveCSS("background-color", expected);
  }
  await openFromMenu(page, "Name and settings");
  await getButton(page, "Light").click();
  await expect(page.locator(".panel.left")).toHaveCSS("background-color", "rgb(255, 253, 249)");
  await page.keyboard.press("Escape");
  await openFromMenu(page, "Import a floor plan");
  await expect(page.getByLabel("Choose a file")).not.toHaveAttribute("accept");
});

test("a tool's error shows at the field that it names, until the next call", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await alcove.call("place_furniture", { kind: "chair", x_cm: 150, y_cm: 150 });
  await expect(page.locator(".agent-chip")).toBeVisible();
  await clickAt(page, [150, 150]);
  const depth = page.getByLabel("Depth", { exact: true });
  await depth.fill("30 m");
  await depth.press("Enter");
  await expect(page.locator("[data-parameter=depth_cm]").getByRole("alert")).toContainText(/depth.* must be .*2000/i);
  await expect(page.locator(".toast")).toBeHidden();
  await depth.fill("60");
  await depth.press("Enter");
  await expect(page.getByRole("alert")).toBeHidden();
  await expect.poll(async () => (await alcove.document()).items["chair-1"].size.depth).toBe(600);
});
