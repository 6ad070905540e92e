import { clickAt, dragTo, beginDrag, openPlan, toScreenPoint, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

// Without WebGL, every gesture runs on the plan view.
test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** The flat, with a sofa of 220 by 94 cm in the middle of its living room of 500 by 400. */
async function openFurnishedFlat(alcove, page, ...more) {
  const url = await alcove.importFlat();
  const call = (tool, input) => alcove.json("call", tool, JSON.stringify(input), "--home", "flat");
  for (const item of [{ kind: "sofa", x_cm: 250, y_cm: 180 }, ...more]) await call("place_furniture", item);
  await openPlan(page, url);
  return { call, items: async () => (await waitUntilSaved(page), (await alcove.document()).items) };
}

async function typeInto(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("a drag of sixty moves snaps to the wall, and one undo takes it back", async ({ alcove, page }) => {
  const { items } = await openFurnishedFlat(alcove, page);
  const before = await items();
  await beginDrag(page, [250, 180], [252, 53], 60);
  await expect(page.locator(".tag.gap")).toHaveText(["140 cm", "140 cm", "306 cm"]);
  await expect(page.locator(".line.guide").first()).toBeAttached();
  await page.mouse.up();
  expect((await items())["sofa-1"].at).toEqual([2500, 470]);
  await page.keyboard.press("Control+z");
  expect(await items()).toEqual(before);
  await page.getByRole("button", { name: /^Redo: / }).click();
  expect((await items())["sofa-1"].at).toEqual([2500, 470]);
});

test("a conflict shows during the drag, and Escape gives the drag up", async ({ alcove, page }) => {
  const { items } = await openFurnishedFlat(alcove, page, { kind: "chest", x_cm: 400, y_cm: 300 });
  const before = await items();
  await beginDrag(page, [400, 300], [75, 320]);
  await expect(page.locator(".drag-warning")).toContainText("door");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect(page.locator(".drag-warning")).toBeHidden();
  expect(await items()).toEqual(before);
});

test("a drop is refused if someone else moved the piece meanwhile", async ({ alcove, page }) => {
  const { call, items } = await openFurnishedFlat(alcove, page);
  await beginDrag(page, [250, 180], [250, 53]);
  await call("move_furniture", { item: "sofa-1", dx_cm: 30 });
  await page.mouse.up();
  await expect(page.locator(".toast.failed")).toBeVisible();
  expect((await items())["sofa-1"].at).toEqual([2800, 1800]);
});

test("handles turn and resize, and typed lengths never snap", async ({ alcove, page }) => {
  const { items } = await openFurnishedFlat(alcove, page);
  await clickAt(page, [250, 180]);
  await dragTo(page, page.locator("[data-handle=side-right]"), [497, 180]);
  expect((await items())["sofa-1"]).toMatchObject({ at: [3200, 1800], size: { width: 3600, depth: 940 } });
  await typeInto(page, "Width", "7' 10 1/2\"");
  await expect(page.getByLabel("Width", { exact: true })).toHaveValue("240 cm");

  await page.locator(".tag.gap", { hasText: "133 cm" }).click();
  await page.keyboard.type("0,035 m");
  await page.keyboard.press("Enter");
  expect((await items())["sofa-1"].at).toEqual([3200, 505]);

  await typeInto(page, "Down", "200");
  await waitUntilSaved(page);
  await dragTo(page, page.locator("[data-handle=turn]"), [320 - 62, 200 + 135]);
  expect((await items())["sofa-1"].angle).toBe(90);

  await typeInto(page, "Depth", "wide");
  await expect(page.getByRole("alert")).toContainText("not a length");
  expect((await items())["sofa-1"].size.depth).toBe(940);
});

test("a lamp rides on its table, and a locked piece stays", async ({ alcove, page }) => {
  const table = { kind: "desk", x_cm: 680, y_cm: 150 };
  const { items } = await openFurnishedFlat(alcove, page, table, { kind: "table_lamp", x_cm: 720, y_cm: 150 });
  await dragTo(page, [650, 150], [650, 35]);
  const moved = await items();
  expect(moved["desk-1"].at[1]).toBe(310);
  expect(moved["table-lamp-1"]).toMatchObject({ at: [moved["desk-1"].at[0] + 400, 310], host: "desk-1" });

  await page.keyboard.press("l");
  await waitUntilSaved(page);
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".toast.failed")).toContainText("locked");
  await dragTo(page, [650, 31], [650, 150]);
  expect((await items())["desk-1"].at).toEqual(moved["desk-1"].at);
});

test("several pieces align, move, copy and go as one step each", async ({ alcove, page }) => {
  const poufs = [[600, 100], [700, 160]].map(([x_cm, y_cm]) => ({ kind: "pouf", x_cm, y_cm }));
  const { items } = await openFurnishedFlat(alcove, page, ...poufs);
  await page.keyboard.down("Shift");
  await dragTo(page, [530, 30], [800, 230]);
  await page.keyboard.up("Shift");
  await page.getByRole("button", { name: "Align top edges" }).click();
  expect((await items())["pouf-2"].at).toEqual([7000, 1000]);

  await dragTo(page, [600, 100], [600, 150]);
  const aligned = await items();
  expect(aligned["pouf-1"].at[1]).toBeGreaterThan(1400);
  expect(aligned["pouf-2"].at).toEqual([aligned["pouf-1"].at[0] + 1000, aligned["pouf-1"].at[1]]);

  await page.keyboard.press("Control+d");
  expect(Object.keys(await items())).toHaveLength(5);
  expect((await items())["pouf-3"].at).toEqual([aligned["pouf-1"].at[0], aligned["pouf-1"].at[1] + 600]);
  await page.keyboard.press("Delete");
  expect(await items()).toEqual(aligned);
  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  expect(Object.keys(await items())).toHaveLength(5);
});

test("the keyboard alone adds, moves and removes a piece", async ({ alcove, page }) => {
  const { items } = await openFurnishedFlat(alcove, page);
  const before = await items();
  await page.keyboard.press("n");
  await expect(page.getByRole("status").filter({ hasText: "Sofa selected" })).toBeAttached();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowUp"]) await page.keyboard.press(key);
  expect((await items())["sofa-1"].at).toEqual([2530, 1700]);
  await page.keyboard.press("Control+z");
  expect(await items()).toEqual(before);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("own piece");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("combobox", { name: "Kind" }).selectOption("Chest of drawers");
  await page.getByRole("dialog").getByLabel("Name").focus();
  for (const text of ["Gran's <chest>", "1,1 m", "45", "2' 6\""]) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Gran's <chest>" })).toBeVisible();
  expect((await items())["chest-1"]).toMatchObject({ owned: true, size: { width: 1100, depth: 450, height: 762 } });
  await page.keyboard.press("Delete");
  expect(await items()).toEqual(before);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("one finger drags, a second zooms, and a lost touch leaves no step", async ({ alcove, page }) => {
    const { items } = await openFurnishedFlat(alcove, page);
    const screen = await page.context().newCDPSession(page);
    const sendTouch = (type, ...points) => screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
    const [middle, wall] = [await toScreenPoint(page, [250, 180]), await toScreenPoint(page, [250, 50])];
    const before = await items();

    await sendTouch("touchStart", middle);
    await sendTouch("touchMove", wall);
    await expect(page.locator(".surface.holding")).toBeAttached();
    await sendTouch("touchCancel");
    await expect(page.locator(".surface.holding")).not.toBeAttached();
    expect(await items()).toEqual(before);

    await sendTouch("touchStart", middle);
    await sendTouch("touchMove", wall);
    await sendTouch("touchEnd");
    await expect.poll(async () => (await items())["sofa-1"].at).toEqual([2500, 470]);

    const measureSpan = async () => (await toScreenPoint(page, [100, 0])).x - (await toScreenPoint(page, [0, 0])).x;
    const [unzoomed, slipped] = [await measureSpan(), { x: wall.x, y: wall.y + 30 }];
    await sendTouch("touchStart", wall);
    await sendTouch("touchMove", slipped);
    await sendTouch("touchStart", slipped, { x: slipped.x, y: slipped.y + 100 });
    await sendTouch("touchMove", slipped, { x: slipped.x, y: slipped.y + 200 });
    await sendTouch("touchEnd");
    await expect.poll(async () => (await measureSpan()) / unzoomed).toBeCloseTo(2, 1);
    expect((await items())["sofa-1"].at).toEqual([2500, 470]);
  });
});
