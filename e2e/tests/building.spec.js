import { clickAt, dragTo, beginDrag, toScreenPoint, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** Opens a home in Build mode, and returns getters for its stored state. */
async function openBuildMode(alcove, page, url) {
  await page.goto(url ?? (await alcove.call("create_home", { name: "Flat" })).url);
  await page.locator(".studio.ready").waitFor();
  await page.locator(".top-bar").getByRole("button", { name: "Build" }).click();
  // On a phone the panel starts closed.
  if (page.viewportSize().width < 600) await page.getByRole("group", { name: "Panels" }).getByRole("button", { name: "Build" }).tap();
  await page.getByRole("group", { name: "Drawing tools" }).waitFor();
  const getOutline = async () => (await waitUntilSaved(page), alcove.json("export", "--format", "outline", "--home", "flat"));
  const getRoomSizes = async () => (await getOutline()).rooms.map(({ polygon: [a, , c] }) => [c[0] - a[0], c[1] - a[1]].map(Math.round));
  return { getOutline, getRoomSizes, getDocument: async () => (await waitUntilSaved(page), alcove.document()) };
}

const selectTool = (page, name) => page.getByRole("group", { name: "Drawing tools" }).getByRole("button", { name, exact: true }).click();

async function typeInto(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("two rooms, a door and a window come from a tape measure", async ({ alcove, page }) => {
  const { getOutline, getRoomSizes } = await openBuildMode(alcove, page);
  await selectTool(page, "Room");
  await clickAt(page, [50, 50]);
  await typeInto(page, "Width", "5.1 m x 403");
  await page.getByLabel("Used as").selectOption("living");
  await page.getByRole("button", { name: "Add a room next to it" }).click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Width", { exact: true }).fill("320");
  await form.getByLabel("Depth", { exact: true }).fill("3,5 m");
  await form.getByRole("button", { name: "Add the room" }).click();
  await expect(form).toBeHidden();
  expect(await getRoomSizes()).toEqual([[320, 350], [510, 403]]);

  const [x, y] = (await getOutline()).rooms[1].polygon[0];
  await selectTool(page, "Window");
  await clickAt(page, [x + 200, y]);
  await typeInto(page, "From the left corner", "100");
  await typeInto(page, "Sill", "75");
  const { rooms, doors, windows } = await getOutline();
  expect(rooms.map((room) => room.name)).toEqual(["Bedroom", "Living room"]);
  expect([doors.length, windows[0].segment[0][0] - x, windows[0].sill]).toEqual([1, 100, 75]);
});

test("an L is typed wall by wall, and one point twice draws nothing", async ({ alcove, page }) => {
  const { getOutline, getDocument } = await openBuildMode(alcove, page);
  await selectTool(page, "Wall");
  await clickAt(page, [100, 100]);
  await clickAt(page, [100, 100]);
  expect((await getDocument()).walls).toEqual({});
  await clickAt(page, [100, 100]);
  await expect(page.getByLabel("Length", { exact: true })).toBeFocused();
  for (const [length, key] of [[500, "Right"], [250, "Down"], [200, "Left"], [150, "Down"], [300, "Left"], [400, "Up"]]) {
    await page.keyboard.type(String(length));
    await page.keyboard.press(`Arrow${key}`);
  }
  await expect(page.getByText("17.0 m²").last()).toBeVisible();
  expect((await getOutline()).rooms[0].polygon).toHaveLength(6);
});

test("a wall is dragged or given a length, and Escape gives a drag up", async ({ alcove, page }) => {
  const { getRoomSizes, getDocument } = await openBuildMode(alcove, page, await alcove.importFlat());
  const before = await getDocument();
  await beginDrag(page, [300, -6], [300, -80]);
  await expect(page.locator(".tag.gap").first()).toBeVisible();
  await page.keyboard.press("Escape");
  await page.mouse.up();
  expect(await getDocument()).toEqual(before);

  await dragTo(page, [300, -6], [300, -56], 60);
  expect(Math.abs((await getRoomSizes()).find(([width]) => width === 500)[1] - 450)).toBeLessThanOrEqual(2);
  await page.keyboard.press("Control+z");
  expect(await getDocument()).toEqual(before);

  await clickAt(page, [250, 200]);
  await page.locator(".tag.gap", { hasText: "500 cm" }).first().click();
  await typeInto(page, "Wall length", "510");
  expect(await getRoomSizes()).toContainEqual([510, 400]);
});

test("after a wall drag the plan is drawn as a fresh page draws it", async ({ alcove, page }) => {
  const url = await alcove.importFlat();
  const getDrawings = () => page.locator(".plan-view .drawing:has(.fill-wall, .dimension)").evaluateAll((groups) => groups.map((group) => group.outerHTML));
  await openBuildMode(alcove, page, url);
  await expect.poll(getDrawings).toHaveLength(2);
  const before = await getDrawings();
  await dragTo(page, [300, -6], [300, -56], 10);
  const updated = await getDrawings();
  expect(updated.filter((drawing) => before.includes(drawing))).toEqual([]);
  await openBuildMode(alcove, page, url);
  await expect.poll(getDrawings).toEqual(updated);
});

test("a door drag of sixty moves is one undo step", async ({ alcove, page }) => {
  const { getOutline, getDocument } = await openBuildMode(alcove, page, await alcove.importFlat());
  const before = await getDocument();
  const getMidpoint = ({ segment: [a, b] }) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const [x, y] = getMidpoint((await getOutline()).doors[0]);
  await dragTo(page, [x, y], [x, y - 120], 60);
  expect(Math.abs(getMidpoint((await getOutline()).doors[0])[1] - (y - 120))).toBeLessThanOrEqual(2);
  await page.keyboard.press("Control+z");
  expect(await getDocument()).toEqual(before);
});

test("a picture of 10 MB is scaled by one length and is there after a reload", async ({ alcove, page }) => {
  const { getDocument } = await openBuildMode(alcove, page);
  const buffer = Buffer.concat([await page.screenshot(), Buffer.alloc(10 << 20)]);
  await page.getByLabel("Choose a picture to trace").setInputFiles({ name: "plan.png", mimeType: "image/png", buffer });
  await page.locator(".underlay").waitFor();
  await page.locator(".draw-bar").waitFor();
  await clickAt(page, [100, 400]);
  await clickAt(page, [1100, 400]);
  await typeInto(page, "True length", "5 m");
  expect(Math.abs((await getDocument()).levels.ground.underlay.width - 6000)).toBeLessThan(20);
  await openBuildMode(alcove, page, page.url());
  const picture = await page.request.get(new URL(await page.locator(".underlay").getAttribute("href"), page.url()).href);
  expect((await picture.body()).length).toBe(buffer.length);
});

test("a new level shows the one below", async ({ alcove, page }) => {
  const { getOutline } = await openBuildMode(alcove, page, await alcove.importFlat());
  await page.getByRole("button", { name: "Level above" }).click();
  await expect(page.locator(".level-below")).toBeVisible();
  expect((await getOutline()).rooms.filter((room) => room.level === 1)).toHaveLength(1);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a finger draws a room and drags its wall, and a lost touch changes nothing", async ({ alcove, page }) => {
    const { getRoomSizes, getDocument } = await openBuildMode(alcove, page);
    const screen = await page.context().newCDPSession(page);
    async function sendTouchStroke(from, to, end) {
      await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [await toScreenPoint(page, from)] });
      await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [await toScreenPoint(page, to)] });
      await screen.send("Input.dispatchTouchEvent", { type: end, touchPoints: [] });
    }
    await selectTool(page, "Room");
    await sendTouchStroke([100, 200], [500, 500], "touchEnd");
    await expect.poll(getRoomSizes).toHaveLength(1);
    const before = await getDocument();
    await sendTouchStroke([506, 280], [606, 280], "touchCancel");
    expect(await getDocument()).toEqual(before);
    await sendTouchStroke([506, 280], [606, 280], "touchEnd");
    await expect.poll(async () => Math.abs((await getRoomSizes())[0][0] - 500)).toBeLessThan(8);
  });
});
