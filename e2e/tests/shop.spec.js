import { test } from "../store/test.js";
import { clickAt, dragTo, openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, listRegisteredTools, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

// Rendering the built-in product images would dominate the run time on a slow machine. stores.spec.js covers them.
test.beforeEach(({ page }) => page.route("**/api/shop/picture*", (route) => route.abort()));

const getButton = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
const getProductCards = (page) => page.locator(".product > button:first-child");

test("an agent goes from a search to the checkout link through WebMCP", async ({ page, alcove, store }) => {
  await alcove.run("catalog", "connect", store.url);
  await openPlan(page, `${alcove.url}/h/flat`);
  const { results } = await callWebMcpTool(page, "search_catalog", { category: "sofa", room: "living", fits_wall: "north", max_price: 800 });
  expect(results[0]).toMatchObject({ title: "Harbour sofa", match: "exact" });
  expect(results.map((result) => result.title).join()).not.toMatch(/(Grand|Quay|Mystery) sofa/);
  expect(await listRegisteredTools(page)).not.toContain("confirm_preview");

  const preview = await callWebMcpTool(page, "preview_in_room", { product: results[0].id, colorway: "dark grey", room: "living", anchor: { wall: "north" } });
  expect(preview).toMatchObject({ fits: true, delivery: { verdict: "fits" }, conflicts: [], tools_ready: expect.anything() });
  await expect(page.getByRole("group", { name: "Preview" })).toContainText("Harbour sofa");
  expect((await alcove.document()).items).toEqual({});

  const { item } = await callWebMcpTool(page, "confirm_preview");
  expect(await listRegisteredTools(page)).not.toContain("confirm_preview");
  expect((await alcove.document()).items[item.id]).toMatchObject({ angle: 0, size: { width: 1980 }, colorway: { name: "Dark grey" } });
  await callWebMcpTool(page, "update_cart", { item: item.id });
  await expect(page.locator(".cart-chip")).toHaveText("€749.90");
  const { links } = await callWebMcpTool(page, "get_checkout_link");
  expect(await (await fetch(links[0].url)).text()).toBe(`Checkout: 1 x ${store.products[0].variants[1].id}`);
});

test("a user connects a store and goes from a search to the checkout link in the page", async ({ page, alcove, store }) => {
  await openPlan(page, `${alcove.url}/h/flat`);
  await getButton(page, "Shop").click();
  await getButton(page, "Stores and files").click();
  await page.getByLabel("Domain").fill(store.url);
  store.maxResponses = 3;
  await getButton(page, "Connect").click();
  await expect(page.getByRole("dialog")).toContainText(/Reading products… [1-9]/);
  await getButton(page, "Cancel").click();
  await expect(page.getByRole("dialog")).toContainText("Stopped");
  store.maxResponses = Infinity;
  expect(await (await fetch(`${alcove.url}/api/shop/stores`)).json()).toHaveLength(1);
  await getButton(page, "Connect").click();
  await expect(page.getByRole("dialog")).toContainText("Harbour Home has 70 products");
  await page.keyboard.press("Escape");

  await page.getByLabel("Search furniture").fill("floor lamp");
  await expect(getProductCards(page).first()).toContainText("<img src=x");
  await page.getByLabel("Search furniture").fill("sofa");
  await clickAt(page, [250, -8]);
  await expect(page.getByLabel("Fits")).toHaveValue("north");
  await getButton(page, "Colour, price and store").click();
  await page.getByLabel("Price up to").fill("800");
  await expect(getProductCards(page).first()).toContainText(/Harbour sofa.*Fits, 30\d(\.\d)? cm spare/);
  await expect(page.locator(".products")).not.toContainText(/(Grand|Quay|Mystery) sofa/);
  await getProductCards(page).first().click();
  const preview = page.getByRole("group", { name: "Preview" });
  await getButton(preview, "Dark grey").click();
  await expect(preview).toContainText("Dark grey, 198");
  await getButton(preview, "Keep and add to cart").click();

  await getButton(page, /^Open the cart/).click();
  await page.getByLabel("Budget").fill("700");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Cart" })).toContainText("€49.90 over the budget");
  store.products[0].variants[1].price = "699";
  await getButton(page, "Check out").click();
  await expect(page.getByRole("group", { name: "Cart" })).toContainText("now costs €699");
  const checkoutPage = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Pay at Harbour Home" }).click();
  await expect((await checkoutPage).locator("body")).toHaveText(`Checkout: 1 x ${store.products[0].variants[1].id}`);
});

test("a pasted product is corrected and placed, and a built-in product is dragged into a room", async ({ page, alcove }) => {
  await openPlan(page, `${alcove.url}/h/flat`);
  await dragTo(page, getProductCards(page).first(), [250, 60]);
  await getButton(page, "Paste a product").click();
  await page.getByLabel("Its link").fill("https://shop.example/p/1");
  await page.getByLabel("Its name, price").fill("Sideboard Nord\n1.299,00 €\nBreite 160 cm, Höhe 75 cm");
  await getButton(page, "Read it").click();
  const dialog = page.getByRole("dialog", { name: "Sideboard Nord" });
  await expect(dialog).toContainText("From the description: “Breite 160 cm, Höhe 75 cm”");
  await dialog.getByLabel("Depth").fill("42");
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("Corrected by hand");
  await getButton(dialog, "Add to room").click();
  await expect.poll(async () => (await alcove.document()).items).toMatchObject({
    "sofa-1": { product: { id: "dune-sofa-3" } },
    "sideboard-1": { size: { width: 1600, depth: 420, height: 750 }, product: { price: { thousandths: 1299000, currency: "EUR" } } },
  });
});
