import { clickAt, dragTo, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** Opens a home in Build mode, by default the empty flat, and returns getters for its stored state. */
async function openBuildMode(alcove, page, url) {
  await page.goto(url ?? (await alcove.importFlat()));
  await page.locator(".studio.ready").waitFor();
  await page.locator(".top-bar").getByRole("button", { name: "Build" }).click();
  await page.getByRole("group", { name: "Drawing tools" }).waitFor();
  const getDocument = async () => (await waitUntilSaved(page), alcove.document());
  const getOutline = async () => (await waitUntilSaved(page), alcove.json("export", "--format", "outline", "--home", "flat"));
  const getExtent = (polygon, axis) => Math.round(Math.max(...polygon.map((at) => at[axis])) - Math.min(...polygon.map((at) => at[axis])));
  const getRoomSizes = async () => Object.fromEntries((await getOutline()).rooms.map(({ name, polygon }) => [name, [getExtent(polygon, 0), getExtent(polygon, 1)]]));
  return { getDocument, getOutline, getRoomSizes };
}

const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function typeInto(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

test("an L-shape is typed as a room and the part to leave out", async ({ alcove, page }) => {
  const { getOutline } = await openBuildMode(alcove, page, (await alcove.call("create_home", { name: "Flat" })).url);
  await clickButton(page, "L-shape");
  await clickAt(page, [50, 50]);
  await typeInto(page, "Width", "500 x 400");
  await typeInto(page, "Width", "600 x 100");
  await expect(page.getByText("can be 480 cm by 380 cm at most")).toBeVisible();
  await typeInto(page, "Width", "200 x 150");
  await expect(page.getByText("17.0 m²").last()).toBeVisible();
  expect((await getOutline()).rooms[0].polygon).toHaveLength(6);
});

test("a balcony shares the outside wall and gets three railings", async ({ alcove, page }) => {
  const { getDocument, getRoomSizes } = await openBuildMode(alcove, page);
  await clickButton(page, "Balcony");
  await clickAt(page, [100, 420]);
  await typeInto(page, "Width", "300 x 150");
  await expect.poll(getRoomSizes).toEqual({ Living: [500, 400], Bedroom: [340, 400], Balcony: [300, 150] });
  expect(Object.values((await getDocument()).walls).filter((wall) => wall.kind === "railing")).toHaveLength(3);
});

test("a corner is dragged in one undo step", async ({ alcove, page }) => {
  const { getDocument } = await openBuildMode(alcove, page);
  const before = await getDocument();
  await clickAt(page, [100, -15]);
  await dragTo(page, [-10, -15], [70, -15]);
  const moved = Object.entries((await getDocument()).corners).filter(([id, { at }]) => String(at) !== String(before.corners[id].at));
  expect(moved).toHaveLength(1);
  expect(Math.abs(moved[0][1].at[0] - 700)).toBeLessThanOrEqual(20);
  await page.keyboard.press("Control+z");
  expect(await getDocument()).toEqual(before);
});

test("an outside wall thickens outwards, and removing a partition joins its rooms", async ({ alcove, page }) => {
  const { getDocument, getRoomSizes } = await openBuildMode(alcove, page);
  await clickAt(page, [100, -15]);
  await typeInto(page, "Thickness", "45");
  expect(Object.values((await getDocument()).walls).map(({ left, right }) => left + right)).toContain(450);
  expect(await getRoomSizes()).toEqual({ Living: [500, 400], Bedroom: [340, 400] });
  await clickAt(page, [506, 80]);
  await expect(page.getByText(/^Between the/)).toBeVisible();
  await clickButton(page, "Remove it (Delete)");
  expect(await getRoomSizes()).toEqual({ Living: [852, 400] });
});

test("a door's hinge and swing flip one at a time", async ({ alcove, page }) => {
  const { getOutline } = await openBuildMode(alcove, page);
  async function getSwing() {
    const { hinge, open } = (await getOutline()).doors.find((door) => door.kind === "door").swing;
    return [Math.round(hinge[1]), open[0] > hinge[0] ? "east" : "west"];
  }
  expect(await getSwing()).toEqual([370, "east"]);
  await clickAt(page, [506, 330]);
  await clickButton(page, "Flip the hinge");
  expect(await getSwing()).toEqual([290, "east"]);
  await clickButton(page, "Flip the swing");
  expect(await getSwing()).toEqual([290, "west"]);
});

test("a slope is added, sized, moved and removed", async ({ alcove, page }) => {
  const { getDocument } = await openBuildMode(alcove, page);
  const getSlopes = async () => (await getDocument()).rooms.living.slopes ?? [];
  await clickAt(page, [250, 120]);
  await clickButton(page, "Add a slope");
  await typeInto(page, "Height there", "120");
  await waitUntilSaved(page);
  await typeInto(page, "Full height after", "2 m");
  await waitUntilSaved(page);
  await page.getByLabel("Down to the").selectOption("south");
  const { openings } = await getDocument();
  const south = Object.values(openings).find((opening) => opening.width === 1600).wall;
  expect(await getSlopes()).toEqual([{ wall: south, knee: 1200, run: 2000 }]);
  await clickButton(page, "Remove this slope");
  expect(await getSlopes()).toEqual([]);
});

test("a room is split with a wall or a divider, and merged again", async ({ alcove, page }) => {
  const { getRoomSizes } = await openBuildMode(alcove, page);
  for (const [how, left] of [["With a divider", 280], ["Split with a wall", 268]]) {
    await clickAt(page, [250, 250]);
    await typeInto(page, "Leave", "120");
    await page.getByLabel("From the").selectOption("north");
    await clickButton(page, how);
    const { Living, Bedroom, ...added } = await getRoomSizes();
    expect([Living, Bedroom, ...Object.values(added)]).toEqual([[500, left], [340, 400], [500, 120]]);
    await page.getByRole("button", { name: /^Merge with (?!the bedroom$)/i }).click();
    expect(await getRoomSizes()).toEqual({ Living: [500, 400], Bedroom: [340, 400] });
  }
});

test("a fixture is pressed or dragged in, once each", async ({ alcove, page }) => {
  const { getDocument } = await openBuildMode(alcove, page);
  const getFixtureButton = (name) => page.locator(".build-fixtures").getByRole("button", { name: new RegExp(`^${name}$`, "i") });
  const getItems = async () => Object.values((await getDocument()).items);
  await dragTo(page, getFixtureButton("column"), [680, 150]);
  expect(await getItems()).toMatchObject([{ kind: "column" }]);
  await getFixtureButton("radiator").click();
  expect((await getItems()).map((item) => item.kind).sort()).toEqual(["column", "radiator"]);
});

test("north is typed, and kept within one turn", async ({ alcove, page }) => {
  const { getDocument } = await openBuildMode(alcove, page);
  await page.getByLabel("North, clockwise from up").fill("-90");
  await page.keyboard.press("Enter");
  expect((await getDocument()).settings.north).toBe(270);
});
