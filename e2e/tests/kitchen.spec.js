import { writeFileSync } from "node:fs";

import { clickAt, dragTo, openPlan, toScreenPoint, waitUntilSaved } from "../support/plan.js";
import { callWebMcpTool, expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const OUTLINE = {
  unit: "cm",
  rooms: [{ name: "Kitchen", type: "kitchen", polygon: [[0, 0], [560, 0], [560, 520], [0, 520]] }],
  doors: [{ kind: "entrance_door", segment: [[440, 520], [530, 520]] }],
  windows: [{ segment: [[140, 0], [260, 0]] }],
};

async function openKitchen(alcove, page) {
  writeFileSync(`${alcove.data}/kitchen.json`, JSON.stringify(OUTLINE));
  await openPlan(page, (await alcove.json("import", `${alcove.data}/kitchen.json`, "--home", "Flat")).url);
}

const listRuns = async (alcove) => Object.entries((await alcove.document()).items).filter(([, item]) => item.kind === "kitchen");

/** The plan position, in centimeters, of the point `offset` mm along `run` from its left end. */
function locateOnRun(run, offset) {
  const [along, angle] = [offset - run.size.width / 2, (run.angle * Math.PI) / 180];
  return [(run.at[0] + along * Math.cos(angle)) / 10, (run.at[1] + along * Math.sin(angle)) / 10];
}

/** The offset in mm of the center of the first module of `kind`. */
function findModuleCenter(run, kind) {
  const { modules } = run.shape.kitchen;
  const index = modules.findIndex((module) => module.kind === kind);
  return modules.slice(0, index).reduce((sum, module) => sum + module.width, modules[index].width / 2);
}

async function expectLWithIslandAndDishwasher(alcove) {
  await expect.poll(async () => (await listRuns(alcove)).length).toBe(3);
  const runs = (await listRuns(alcove)).map(([, run]) => run);
  const [first, second] = runs.filter((run) => !run.shape.kitchen.overhang);
  expect(Math.abs(first.angle - second.angle) % 180).toBe(90);
  const kinds = runs.flatMap((run) => run.shape.kitchen.modules.map((module) => module.kind.replace("cooker", "hob")));
  expect(kinds.filter((kind) => ["sink", "hob", "fridge", "dishwasher"].includes(kind)).sort()).toEqual(["dishwasher", "fridge", "hob", "sink"]);
  expect(Object.values((await alcove.document()).items).filter((item) => item.kind === "stool").length).toBeGreaterThan(1);
  expect((await alcove.call("get_conflicts", { home: "flat" })).counts).toMatchObject({ errors: 0, warnings: 0 });
}

test("an L with an island and a dishwasher is planned and edited by hand", async ({ alcove, page }) => {
  await openKitchen(alcove, page);
  await page.getByRole("button", { name: "Plan the kitchen" }).click();
  await page.getByRole("button", { name: "L", exact: true }).click();
  await page.getByRole("button", { name: "Island" }).click();
  await expect(page.locator(".layout-card").first()).toContainText(/An L .* with an island/);
  await page.getByRole("button", { name: "Use this layout" }).first().click();
  await expectLWithIslandAndDishwasher(alcove);

  const [id, planned] = (await listRuns(alcove)).find(([, run]) => run.shape.kitchen.modules.some((module) => module.kind === "dishwasher")) ?? [];
  const getRun = async () => (await alcove.document()).items[id];
  const start = findModuleCenter(planned, "dishwasher");
  await clickAt(page, locateOnRun(planned, start));
  const dishwasher = page.locator(".elevation").getByRole("button", { name: /^Dishwasher/ });
  await expect(dishwasher).toHaveAttribute("aria-pressed", "true");

  // In the plan, it is dragged past the sink.
  const target = 2 * findModuleCenter(planned, "sink") - start;
  await dragTo(page, locateOnRun(planned, start), locateOnRun(planned, start + (target - start) * 0.57));
  const isBeforeSink = (run) => findModuleCenter(run, "dishwasher") < findModuleCenter(run, "sink");
  await expect.poll(async () => isBeforeSink(await getRun())).toBe(!isBeforeSink(planned));
  expect((await getRun()).size).toEqual(planned.size);
  await page.keyboard.press("Control+z");
  await expect.poll(getRun).toEqual(planned);

  // In the elevation, it is pressed and changed, and an end of the run is dragged inward.
  await dishwasher.click();
  await page.getByLabel("Module width").selectOption({ label: "45 cm" });
  await expect(dishwasher).toHaveAccessibleName("Dishwasher, 45 cm");
  await page.getByLabel("Fronts").selectOption({ label: "Shaker" });
  await expect.poll(async () => (await listRuns(alcove)).map(([, run]) => run.shape.kitchen.fronts)).toEqual(Array(3).fill("shaker"));
  const grip = page.getByTitle("Drag the right end");
  await grip.hover();
  const box = (await grip.boundingBox()) ?? { x: 0, y: 0, height: 0 };
  await page.mouse.down();
  await page.mouse.move(box.x - 10, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
  await waitUntilSaved(page);
  await expect.poll(async () => (await getRun()).size.width).toBeLessThan(planned.size.width);
  const shortened = await getRun();
  expect(shortened.shape.kitchen.modules.reduce((sum, module) => sum + module.width, 0)).toBe(shortened.size.width);
  expect(await toScreenPoint(page, locateOnRun(shortened, 0))).toEqual(await toScreenPoint(page, locateOnRun(planned, 0)));
});

test("an L with an island and a dishwasher is planned by the browser's agent, in one undo step", async ({ alcove, page }) => {
  await openKitchen(alcove, page);
  const result = await callWebMcpTool(page, "plan_kitchen", { room: "kitchen", shape: "l", island: true, appliances: ["dishwasher"] });
  expect(result.parts.map((row) => row.part)).toContain("Dishwasher");
  await expectLWithIslandAndDishwasher(alcove);
  await page.keyboard.press("Control+z");
  await expect.poll(async () => (await alcove.document()).items).toEqual({});
});
