import AxeBuilder from "@axe-core/playwright";

import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

test("a palette, a floor and a paint are chosen by eye, and reach the home", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await callWebMcpTool(page, "place_furniture", { kind: "sofa", x_cm: 250, y_cm: 180 });
  await page.getByRole("button", { name: "Style", exact: true }).click();
  await page.getByRole("button", { name: "Loft", exact: true }).click();
  await expect(page.getByRole("button", { name: "Loft", exact: true })).toHaveAttribute("aria-pressed", "true");
  await page.getByRole("button", { name: "Clay tile", exact: true }).click();
  await page.getByLabel("Another wall colour").fill("#336699");
  await waitUntilSaved(page);
  await expect(page.getByRole("button", { name: "Clay tile", exact: true })).toHaveAttribute("aria-pressed", "true");

  await expect.poll(async () => (await alcove.document()).rooms.living.walls.color).toBe("#336699");
  const { items, rooms } = await alcove.document();
  expect(items["sofa-1"].colorway.name).toBe("Cognac");
  expect([rooms.living.floor.material, rooms.bedroom.floor.material]).toEqual(["tile", "boards"]);
  expect((await new AxeBuilder({ page }).include(".style-tab").analyze()).violations).toEqual([]);
});

test("a selected piece takes another colourway and design", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await callWebMcpTool(page, "place_furniture", { kind: "dining_table", x_cm: 250, y_cm: 180 });
  await clickAt(page, [250, 180]);
  await page.getByRole("button", { name: "Travertine", exact: true }).click();
  await page.getByLabel("Design").selectOption("Reeded pedestal");
  await page.getByLabel("Shape").selectOption("Round");
  const chosen = { colorway: { name: "Travertine" }, shape: { form: "round", style: 2 } };
  await expect.poll(async () => (await alcove.document()).items["dining-table-1"]).toMatchObject(chosen);
  expect((await new AxeBuilder({ page }).include(".piece-style").analyze()).violations).toEqual([]);
});
