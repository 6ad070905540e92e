import AxeBuilder from "@axe-core/playwright";

import { clickAt, dragTo, openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const createPlacement = (kind, x_cm, y_cm) => ({ kind, x_cm, y_cm });
const getItemPositions = async (alcove) => Object.fromEntries(Object.entries((await alcove.document()).items).map(([id, item]) => [id, item.at]));

async function expectAccessible(page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test("two agents and a person edit one home at once", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await alcove.call("place_furniture", createPlacement("chest", 100, 100));
  const [ada, bo] = [await alcove.agent("Ada"), await alcove.agent("Bo")];
  await expect(page.locator(".agent-chip")).toContainText("Command line");

  const results = await Promise.all([
    ada("place_furniture", createPlacement("armchair", 400, 100)),
    bo("place_furniture", createPlacement("bed", 680, 110)),
    dragTo(page, [100, 100], [200, 200]),
  ]);
  const { receipts } = await ada("get_history");
  expect(receipts.map(({ by }) => by).sort()).toEqual(["Ada", "Bo", "Command line", "person"]);
  expect(receipts.map(({ receipt }) => receipt)).toEqual([4, 3, 2, 1]);
  const dragged = (await getItemPositions(alcove))["chest-1"];
  expect(dragged).not.toEqual([1000, 1000]);

  await page.keyboard.press("Escape");
  const adas = page.locator(".receipt", { hasText: "Added the armchair" }).first();
  await expect(adas).toContainText("Ada");
  await expect(page.locator(".receipt.quiet")).toContainText("Looked at the history");
  await adas.locator("summary").click();
  await expect(adas.locator("pre").first()).toContainText('"x_cm": 400');
  await expect(adas.locator("pre").last()).toContainText(`"receipt": ${results[0].receipt}`);
  await expectAccessible(page);
  await adas.getByRole("button", { name: /^Undo only this/ }).click();
  await expect.poll(() => getItemPositions(alcove)).toEqual({ "bed-1": [6800, 1100], "chest-1": dragged });
  expect((await ada("undo")).error).toBe("invalid");

  const createShiftProposal = (dx_cm) => ({ reason: "More room by the door", calls: [{ tool: "move_furniture", input: { item: "bed-1", dx_cm } }] });
  const [first, second] = [await ada("propose_changes", createShiftProposal(20)), await bo("propose_changes", createShiftProposal(-20))];
  const card = page.getByRole("group", { name: "Proposal" });
  await expect(card).toContainText("Ada proposes");
  await expectAccessible(page);
  await card.getByRole("button", { name: "After" }).click();
  expect((await getItemPositions(alcove))["bed-1"]).toEqual([6800, 1100]);
  await card.getByRole("button", { name: "Apply" }).click();
  await expect(card).toContainText("Bed has changed since this was proposed.");
  await expect(card.getByRole("button", { name: "Apply" })).toHaveCount(0);
  expect((await getItemPositions(alcove))["bed-1"]).toEqual([7000, 1100]);
  expect((await ada("get_proposal", { proposal: first.proposal })).status).toBe("applied");
  expect((await bo("get_proposal", { proposal: second.proposal })).status).toBe("stale");
  await expect(page.locator(".receipt", { hasText: "Moved the bed" })).toContainText("Ada, approved");
  expect(await bo("undo")).toMatchObject({ error: "stale", receipts: [6] });
  await card.getByRole("button", { name: "Discard" }).click();

  await callWebMcpTool(page, "move_furniture", { item: "chest-1", dx_cm: 30 });
  await page.locator(".agent-chip", { hasText: "Browser agent" }).getByRole("button", { name: "Undo" }).click();
  await expect.poll(async () => (await getItemPositions(alcove))["chest-1"]).toEqual(dragged);
});

test("a destructive call asks in the page, and hears the person's reason", async ({ page, alcove }) => {
  const url = await alcove.importFlat();
  for (const x of [100, 200, 300, 400]) await alcove.call("place_furniture", createPlacement("chair", x, 100));
  const ada = await alcove.agent("Ada");
  expect(await ada("clear_home")).toMatchObject({ error: "needs_confirmation", url });

  await openPlan(page, url);
  const pendingCall = ada("clear_home");
  await expect(page.getByText("This takes away 4 pieces of furniture.")).toBeVisible();
  await expect(page.locator(".saved")).toHaveText("Saved");
  await page.getByRole("button", { name: "Discard" }).click();
  await page.getByLabel("Tell the agent why").fill("They were my gran's");
  await page.getByRole("button", { name: "Discard it" }).click();
  expect(await pendingCall).toMatchObject({ error: "cancelled", reason: "They were my gran's" });
  expect(Object.keys(await getItemPositions(alcove))).toHaveLength(4);

  const again = callWebMcpTool(page, "clear_room", { room: "living" });
  await page.getByRole("button", { name: "Apply" }).click();
  expect((await again).removed).toBe(4);
  expect(await getItemPositions(alcove)).toEqual({});
});

test("the Tools panel mirrors the browser's list and runs a tool", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await callWebMcpTool(page, "place_furniture", createPlacement("chair", 100, 100));
  await expect(page.locator(".agent-status")).toHaveText(/\d+ tools\s*place furniture/);
  await page.locator(".agent-status").click();
  const getToolRow = (name) => page.locator(".tool", { has: page.getByText(name, { exact: true }) });
  await expect(getToolRow("compare_variants")).toContainText("Only with a saved layout");
  await callWebMcpTool(page, "save_variant", { name: "One" });

  await getToolRow("save_variant").locator("summary").click();
  await getToolRow("save_variant").getByLabel("Input").fill('{"name": "Two"}');
  await getToolRow("save_variant").getByRole("button", { name: "Run" }).click();
  await expect(getToolRow("compare_variants")).toContainText("Ready");
  expect(Object.values((await alcove.document()).variants).map(({ name }) => name)).toEqual(["One", "Two"]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Connect an agent" }).click();
  await expect(page.getByRole("dialog")).toContainText("claude_desktop_config.json");
  await page.getByRole("button", { name: "VS Code" }).click();
  await expect(page.getByRole("dialog")).toContainText(`${alcove.url}/mcp`);
  await expectAccessible(page);
});

test("layouts are saved, compared and brought back by hand", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  await alcove.call("place_furniture", createPlacement("chest", 100, 100));
  const saveLayout = async (name) => {
    await page.locator(".home-name").click();
    await page.getByText("Saved layouts").click();
    await page.getByLabel("A name for the layout").fill(name);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("button", { name: `Delete ${name}` })).toBeVisible();
  };
  await saveLayout("First");
  await page.keyboard.press("Escape");
  await dragTo(page, [100, 100], [300, 200]);
  await saveLayout("Second");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Compare" }).click();
  const comparison = page.getByRole("group", { name: "Comparison" });
  await expect(comparison).toContainText("On the right: 1 moved.");
  await comparison.getByRole("button", { name: "Use" }).first().click();
  await expect.poll(() => getItemPositions(alcove)).toEqual({ "chest-1": [1000, 1000] });
});

test("two tabs see each other's selection and edits", async ({ page, context, alcove }) => {
  const url = await alcove.importFlat();
  await alcove.call("place_furniture", createPlacement("chest", 100, 100));
  const other = await context.newPage();
  await openPlan(page, url);
  await openPlan(other, url);
  await clickAt(other, [100, 100]);
  await expect(page.getByText("Your other tab")).toBeVisible();
  await other.keyboard.press("Delete");
  await expect(page.locator(".receipt").first()).toContainText("Removed the chest of drawers");
  await expect(page.getByText("Your other tab")).toHaveCount(0);
});
