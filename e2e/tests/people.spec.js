import { clickAt, dragTo, openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

// Rendering the built-in product images would dominate the run time on a slow machine.
const skipPictures = (page) => page.route("**/api/shop/picture*", (route) => route.abort());

async function chooseMenuEntry(page, name) {
  await page.locator(".home-name").click();
  await page.getByText(name, { exact: true }).click();
}

async function openGuestPage(browser, link) {
  const page = await browser.newPage();
  await skipPictures(page);
  await openPlan(page, link);
  return page;
}

test.beforeEach(({ page }) => skipPictures(page));

test("partners see each other's names and changes, undo only their own, and are offered only what works", async ({ page, browser, stopped: alcove }) => {
  await alcove.startHosted();
  await alcove.importFlat();
  await alcove.call("place_furniture", { kind: "chest", x_cm: 100, y_cm: 100 });
  await alcove.call("place_furniture", { kind: "chair", x_cm: 300, y_cm: 250 });
  const listPositions = async () => Object.values((await alcove.document()).items).map(({ at }) => at);
  const [chairPosition, chestPosition] = await listPositions();
  await openPlan(page, (await alcove.run("link", "--operator")).stdout.trim());
  await chooseMenuEntry(page, "Share");
  await page.getByLabel("Your name, as others see it").fill("Ada");
  await page.keyboard.press("Enter");
  await page.getByLabel("Who is it for?").fill("Sam");
  await page.getByRole("button", { name: "Make a link to edit" }).click();
  await expect(page.getByRole("dialog")).toContainText("Sam, to edit");
  const partner = await openGuestPage(browser, await page.getByRole("dialog").locator("pre").textContent());
  await page.keyboard.press("Escape");

  await dragTo(page, [100, 100], [150, 200]);
  await expect(partner.locator(".agent-chip.person")).toContainText("Ada");
  await clickAt(partner, [300, 250]);
  await expect(page.getByText("Sam", { exact: true })).toBeVisible();
  await dragTo(partner, [300, 250], [380, 150]);
  await page.keyboard.press("Escape");
  await expect(page.locator(".receipt .by")).toHaveText(["Sam", "You", "Command line", "Command line"]);
  await page.keyboard.press("Control+z");
  await expect.poll(async () => (await listPositions())[1]).toEqual(chestPosition);
  expect((await listPositions())[0]).not.toEqual(chairPosition);

  await partner.locator(".home-name").click();
  await expect(partner.getByText("Your name", { exact: true })).toBeVisible();
  await expect(partner.getByText(/^(Share|Connect an agent|Stores and files)$/)).toHaveCount(0);
  await partner.getByText("All homes").click();
  await expect(partner.getByRole("dialog")).toContainText("Shared with you");
  await expect(partner.getByRole("dialog").getByRole("button", { name: /Duplicate|bin|Empty/ })).toHaveCount(0);
  await partner.close();
});

test("a viewer's page offers nothing that changes the home", async ({ page, stopped: alcove }) => {
  await alcove.startHosted();
  await alcove.importFlat();
  await alcove.call("place_furniture", { product: "dune-sofa-3", room: "living" });
  await alcove.call("update_cart", { item: "sofa-1" });
  await openPlan(page, (await alcove.run("link")).stdout.trim());
  await page.locator(".cart-chip").click();
  const inspector = page.locator(".details", { has: page.locator(".cart-line") });
  await expect(inspector).toContainText("Dune sofa");
  await expect(inspector.locator("button, input")).toHaveCount(0);
  await expect(page.getByRole("button", { name: /^(Style|Assistant|Paste a product|Find real ones)$/ })).toHaveCount(0);

  await page.keyboard.press("Control+k");
  await page.getByText("Quantities and works").click();
  await page.getByRole("button", { name: "Rates", exact: true }).click();
  await expect(page.getByRole("dialog").locator("input").first()).toBeDisabled();
});

test("a visitor pastes a product, clears their cookies, and gets their home back", async ({ page, context, stopped: alcove }) => {
  await alcove.startHosted("--open-to-visitors");
  await openPlan(page, alcove.url);
  const homeUrl = page.url();
  await chooseMenuEntry(page, "Name and settings");
  await page.getByRole("dialog").getByLabel("Name").first().fill("Attic");
  await page.keyboard.press("Enter");
  await expect(page.locator(".home-name")).toContainText("Attic");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Get a way back" }).click();
  await page.getByRole("button", { name: "Make a recovery link" }).click();
  const link = await page.getByRole("dialog").locator("pre").textContent();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Shop", exact: true }).click();
  await page.getByRole("button", { name: "Paste a product" }).click();
  await expect(page.getByRole("button", { name: "Stores and files" })).toHaveCount(0);
  await page.getByRole("dialog").getByRole("textbox").last().fill("Juniper sideboard\n€450\nWidth 160 cm, depth 45 cm, height 80 cm");
  await page.getByRole("dialog").getByRole("button", { name: "Read it" }).click();
  await expect(page.getByRole("heading", { name: "Juniper sideboard" })).toBeVisible();

  await context.clearCookies();
  await page.goto(homeUrl);
  await expect(page.getByText("open your recovery link")).toBeVisible();
  await page.goto(link);
  await page.getByRole("button", { name: "Open my homes" }).click();
  await page.waitForURL(homeUrl);
  await expect(page.locator(".home-name")).toContainText("Attic");
});
