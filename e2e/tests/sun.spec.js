import AxeBuilder from "@axe-core/playwright";

import { clickAt, dragTo, openPlan, toScreenPoint, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function fillField(page, label, value) {
  const field = page.getByLabel(label).first();
  await field.fill(value);
  await field.press("Enter");
  await waitUntilSaved(page);
}

async function openSiteTab(page, url) {
  await openPlan(page, url);
  await clickButton(page, "Build");
  await clickButton(page, "Site");
  await page.getByRole("group", { name: "Site tools" }).waitFor();
}

test("a tall block to the south removes December's sun and not June's, and is undone", async ({ alcove, page }) => {
  await openSiteTab(page, await alcove.importFlat());
  await fillField(page, "Place", "Paris");
  await expect(page.getByText("Times are on the clock in Europe/Paris, with summer time.")).toBeVisible();
  await clickButton(page, "Study the sun");
  const duration = page.locator(".sun-room", { hasText: "Living" }).locator("small");
  const floorMap = page.locator(".marks .sun-map");
  const selectMonth = async (month, date) => {
    await clickButton(page, month);
    await expect(page.getByLabel("Date")).toHaveValue(date);
  };
  await selectMonth("Jun", /06-21$/);
  await expect(duration).toHaveText(/^[4-7] h/);
  const juneDuration = await duration.textContent();
  await selectMonth("Dec", /12-21$/);
  await expect(duration).toHaveText(/^8 h/);
  await expect(floorMap.first()).toBeAttached();
  await expect(page.locator(".year-chart .sunlit")).toHaveAttribute("d", /^M0 /);

  await clickButton(page, "Building");
  await dragTo(page, [-1400, 1300], [2300, 1900]);
  await fillField(page, /^Height/, "1800");
  await expect(page.getByRole("button", { name: "Building, 18 m high" })).toBeVisible();
  await expect(duration).toHaveText("No sun");
  await expect(floorMap).toHaveCount(0);
  await expect(page.locator(".year-chart .sunlit")).not.toHaveAttribute("d", /^M0 /);
  expect((await alcove.call("get_sunlight", { room: "living", date: "12-21" })).sun_hours).toBe(0);
  await selectMonth("Jun", /06-21$/);
  await expect(duration).toHaveText(juneDuration);
  expect((await new AxeBuilder({ page }).include(".details").analyze()).violations).toEqual([]);

  await selectMonth("Dec", /12-21$/);
  await page.keyboard.press("Control+z");
  await expect(page.getByRole("button", { name: "Building, 9 m high" })).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect(page.locator(".marks .site-building")).toHaveCount(0);
  await expect(duration).toHaveText(/^8 h/);
  expect((await alcove.document()).site).toBeUndefined();
});

test("trees are drawn and dragged, a building on the home is refused, and a garden is added", async ({ alcove, page }) => {
  await openSiteTab(page, await alcove.importFlat());
  const getTrunks = async () => (await alcove.document()).site["trees-1"].points;
  await clickButton(page, "Trees");
  await page.getByLabel("Kind of tree").selectOption("birch");
  await dragTo(page, [-800, -400], [-800, 800]);
  await expect(page.locator(".marks .site-trees")).toHaveCount(4);
  const trunks = await getTrunks();
  await dragTo(page, [-800, -250], [-1100, -250]);
  await expect.poll(getTrunks).toEqual(trunks.map(([x, y]) => [x - 3000, y]));

  await clickButton(page, "Building");
  await clickAt(page, [400, 200]);
  await expect(page.getByText(/The building would stand on the home/)).toBeVisible();

  await clickButton(page, "Add a garden");
  await expect(page.locator(".marks .site-fence")).toHaveCount(3);
  expect(Object.keys((await alcove.document()).rooms)).toEqual(["bedroom", "lawn", "living", "terrace"]);
  await clickButton(page, "Suburb");
  await expect(page.locator(".marks .site-street").first()).toBeAttached();
  await clickButton(page, "Remove the whole site");
  await expect(page.locator(".marks .site-building")).toHaveCount(0);

  const measureHomeWidth = async () => (await toScreenPoint(page, [852, 0])).x - (await toScreenPoint(page, [0, 0])).x;
  const siteTabWidth = await measureHomeWidth();
  await expect(page.locator(".marks .tag.gap")).toHaveCount(0);
  await clickButton(page, "Renovate");
  await expect.poll(measureHomeWidth).toBeGreaterThan(siteTabWidth * 2);
});
