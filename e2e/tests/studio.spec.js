import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { dragTo, openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

test("a home is furnished by hand and by two agents, undone, and whole after a kill", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await dragTo(page, page.locator(".product", { hasText: "Dune sofa, 3 seats" }).getByRole("button").first(), [250, 220]);
  const dropped = (await alcove.document()).items["sofa-1"];
  expect(Math.abs(dropped.at[1] - 2200)).toBeLessThan(250);

  await callWebMcpTool(page, "move_furniture", { item: "selected", anchor: { wall: "north", facing: "window-1" } });
  expect((await alcove.document()).items["sofa-1"]).toMatchObject({ at: [2500, dropped.size.depth / 2], angle: 0 });

  const agent = await alcove.agent("Ada");
  const { results } = await agent("search_catalog", { category: "chair" });
  await agent("place_furniture", { product: results[0].id, room: "bedroom", anchor: { wall: "east" } });
  expect((await alcove.document()).items["chair-1"].angle).toBe(90);

  await expect(page.locator(".agent-chip")).toContainText("Ada");
  await page.locator(".steps").getByRole("button", { name: /^Undo/ }).click();
  await expect.poll(async () => Object.keys((await alcove.document()).items)).toEqual(["sofa-1"]);

  const getHistory = async () => (await alcove.call("get_history")).receipts.map(({ by, tool, undone }) => [by, tool, undone ?? false]);
  const before = await alcove.document();
  await alcove.stop("SIGKILL");
  await expect(page.locator(".saved")).not.toHaveText("Saved");
  await alcove.start();
  expect(await alcove.document()).toEqual(before);
  expect(await getHistory()).toEqual([
    ["person", "undo", false],
    ["Ada", "place_furniture", true],
    ["Browser agent", "move_furniture", false],
    ["person", "place_furniture", false],
  ]);

  await expect(page.locator(".saved")).toHaveText("Saved");
  await page.keyboard.press("Control+z");
  await expect.poll(async () => (await alcove.document()).items["sofa-1"]).toEqual(dropped);
});

test("a data folder and a document of format 1 open whole", async ({ stopped: alcove }) => {
  const getFixturePath = (name) => fileURLToPath(new URL(`../fixtures/format-1/${name}`, import.meta.url));
  const stored = { ...JSON.parse(readFileSync(getFixturePath("home.json"), "utf8")), alcove: 2 };
  cpSync(getFixturePath("alcove.db"), join(alcove.data, "alcove.db"));
  expect(await alcove.document()).toEqual(stored);
  expect((await alcove.call("get_proposal")).steps).toEqual(["Moved the bed"]);

  const { revision } = await alcove.call("get_scene_summary");
  for (let receipt = revision; receipt > 0; receipt--) await alcove.call("undo", { receipt });
  const bare = await alcove.document();
  expect([bare.items, bare.cart, bare.variants, Object.keys(bare.rooms)]).toEqual([{}, {}, {}, ["bedroom", "living"]]);

  await alcove.json("import", getFixturePath("home.json"), "--home", "Again");
  expect(await alcove.document("again")).toEqual({ ...stored, settings: { ...stored.settings, name: "Again" } });
});

test("a part of the page that fails to load says so, and loads at the next try", async ({ page, alcove, logged }) => {
  await page.goto(await alcove.importFlat());
  await page.locator(".studio.ready").waitFor();

  await page.route("**/on-demand-*.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByText("Part of the page did not load").first()).toBeVisible();
  expect(logged.splice(0)).toEqual([expect.stringContaining("HTTP status code is not ok")]);
  await page.getByRole("button", { name: "Export" }).click();
  await expect(page.getByRole("dialog", { name: "Export" })).toBeVisible();
});
