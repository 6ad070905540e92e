// A second click never repeats an action or answers the next question, and a deliberate repeat still works.
import { FLAT_FIXTURE_PATH } from "../support/alcove.js";
import { openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }), hasTouch: true });

const getButton = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" }).first();
const getRevision = async (agent) => (await agent("get_scene_summary")).revision;

async function getCenter(control) {
  await control.hover();
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** The ways in which one intended press arrives twice. */
const DOUBLE_PRESSES = {
  "a double click": (page, control) => control.dblclick({ delay: 60 }),
  "two quick single clicks": async (page, control) => {
    const [x, y] = await getCenter(control);
    await page.mouse.click(x, y);
    await page.mouse.click(x + 5, y);
  },
  "a double tap": async (page, control) => {
    const [x, y] = await getCenter(control);
    await page.touchscreen.tap(x, y);
    await page.touchscreen.tap(x + 8, y + 3);
  },
  "a held Enter key": async (page, control) => {
    await control.hover();
    await control.focus();
    for (let count = 0; count < 8; count++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
  },
};

async function runAction(page, label) {
  await page.keyboard.press("Control+k");
  await page.getByRole("searchbox", { name: "An action, a room or a piece" }).fill(label);
  await page.keyboard.press("Enter");
}

async function waitUntilIdle(page) {
  await expect(page.locator("[aria-disabled]")).toHaveCount(0);
  await waitUntilSaved(page);
}

for (const [name, pressTwice] of Object.entries(DOUBLE_PRESSES)) {
  test(`${name}: the action runs once, and the next question is not answered`, async ({ page, alcove }) => {
    await openPlan(page, await alcove.importFlat());
    const agent = await alcove.agent("Ada");
    const press = async (label) => {
      await pressTwice(page, getButton(page, label));
      await waitUntilIdle(page);
    };

    for (const x_cm of [100, 300]) {
      await agent("propose_changes", { reason: "A seat", calls: [{ tool: "place_furniture", input: { kind: "chair", x_cm, y_cm: 100 } }] });
    }
    await expect(page.getByText("1 more")).toBeVisible();
    await press("Apply");
    expect(Object.keys((await alcove.document()).items)).toHaveLength(1);

    await runAction(page, "Add my own piece");
    await press("Add it to the room");
    expect(Object.keys((await alcove.document()).items)).toHaveLength(2);

    await getButton(page, "Build").click();
    await getButton(page, "Add a room by its size").click();
    await page.getByLabel("On its side").selectOption("south");
    await press("Add the room");
    expect(Object.keys((await alcove.document()).rooms)).toHaveLength(3);

    await press("Level above");
    await press("Level above");
    expect(Object.keys((await alcove.document()).levels)).toHaveLength(3);
    await press("Remove this level");
    expect(Object.keys((await alcove.document()).levels)).toHaveLength(2);

    const revision = await getRevision(agent);
    await runAction(page, "Import a floor plan");
    await page.locator("dialog input[type=file]").first().setInputFiles(FLAT_FIXTURE_PATH);
    await press("Use it to replace this home");
    expect(await getRevision(agent)).toBe(revision + 1);

    for (const home of ["One", "Two", "Three"]) await alcove.call("create_home", { name: home });
    const getBinStates = async () => (await (await page.request.get(`${alcove.url}/api/homes`)).json()).map((home) => home.deleted);
    await runAction(page, "All homes");
    await press("Move Two to the bin");
    await press("Erase");
    await expect(getButton(page, "Erase for good")).toBeVisible();
    expect((await getBinStates()).filter(Boolean)).toHaveLength(1);
    await getButton(page, "Erase for good").click();
    await expect.poll(getBinStates).not.toContain(true);
  });
}

test("a button acts once while its reply is delayed", async ({ page, alcove }) => {
  const delayedReplies = [];
  await page.routeWebSocket(/live$/, (socket) => {
    socket.connectToServer().onMessage((message) => {
      if (message.toString().startsWith('{"reply"')) delayedReplies.push(() => socket.send(message));
      else socket.send(message);
    });
  });
  await openPlan(page, await alcove.importFlat());
  await runAction(page, "Add my own piece");
  const [x, y] = await getCenter(getButton(page, "Add it to the room"));
  await page.mouse.click(x, y);
  await expect.poll(() => delayedReplies.length).toBe(1);
  await expect(page.locator("dialog .click-shield")).toBeHidden();
  await page.mouse.click(x, y);
  delayedReplies.forEach((send) => send());
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(Object.keys((await alcove.document()).items)).toHaveLength(1);
});

test("Turn, Undo and Redo count both clicks, and a held key duplicates once", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  const getItems = async () => (await alcove.document()).items;
  for (const x_cm of [150, 350]) await alcove.call("place_furniture", { kind: "chair", x_cm, y_cm: 150 });
  await getButton(page.locator(".steps"), /^Undo: /).dblclick();
  await expect.poll(getItems).toEqual({});
  await getButton(page.locator(".steps"), /^Redo: /).dblclick();
  await expect.poll(async () => Object.keys(await getItems())).toHaveLength(2);

  await page.keyboard.press("n");
  await getButton(page.locator(".panel.right"), /^Turn right/).dblclick();
  await expect.poll(async () => (await getItems())["chair-1"].angle).toBe(180);

  await page.keyboard.down("Control");
  for (let count = 0; count < 5; count++) await page.keyboard.down("d");
  await waitUntilSaved(page);
  expect(Object.keys(await getItems())).toHaveLength(3);
});

/** Each screen's buttons, and how to reach it from any state. */
const SCREENS = {
  "a room's details": { panel: ".panel.right", mode: "furnish", focus: "living" },
  "an item's details": { panel: ".panel.right", mode: "furnish", focus: "sofa-1" },
  "the Build tab": { panel: ".panel.left", mode: "build" },
  "a room in Build mode": { panel: ".panel.right", mode: "build", focus: "living" },
  "a door in Build mode": { panel: ".panel.right", mode: "build", focus: "door-1" },
  "the cart": { panel: ".panel.right", mode: "shop" },
  "saved layouts": { panel: "dialog", mode: "furnish", action: "Saved layouts" },
};

for (const [name, { panel, mode, focus, action }] of Object.entries(SCREENS)) {
  test(`a double click on each button sends at most one edit: ${name}`, async ({ page, alcove }) => {
    test.slow();
    const calls = [];
    page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => calls.push(JSON.parse(String(payload)).call?.tool)));
    await openPlan(page, await alcove.importFlat());
    const agent = await alcove.agent("Ada");
    const tools = await (await page.request.get(`${alcove.url}/api/tools`)).json();
    const isEdit = (call) => tools.some((tool) => tool.name === call && !tool.annotations.readOnlyHint);
    await alcove.call("save_variant", { name: "Bare" });
    await alcove.call("place_furniture", { product: "dune-sofa-3", room: "living" });
    await alcove.call("update_cart", { room: "all" });
    await alcove.call("save_variant", { name: "Sofa" });
    // The buttons can be counted only once the on-demand file has loaded.
    await runAction(page, "Add my own piece");
    await getButton(page, "Add it to the room").waitFor();

    const buttons = page.locator(`${panel} button:visible:enabled:not([aria-pressed], .repeatable *, .receipt *)`);
    let editCount = 0;
    for (let index = 0; ; index++) {
      await page.keyboard.press("Escape");
      for (const next of [mode === "shop" ? "furnish" : "shop", mode]) await agent("set_mode", { mode: next });
      if (focus) await agent("focus_object", { object: focus });
      if (action) await runAction(page, action);
      await buttons.first().waitFor();
      await waitUntilIdle(page);
      if (index >= (await buttons.count())) break;

      const [revision, label] = [await getRevision(agent), await buttons.nth(index).ariaSnapshot()];
      calls.length = 0;
      await buttons.nth(index).dblclick({ delay: 60 });
      await waitUntilIdle(page);
      expect(calls.filter(isEdit).length, label).toBeLessThanOrEqual(1);
      if ((await getRevision(agent)) > revision) {
        editCount++;
        await alcove.call("undo", { receipt: revision + 1 });
      }
    }
    if (name !== "a room's details") expect(editCount).toBeGreaterThan(0);
  });
}
