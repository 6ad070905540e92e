import { test } from "../store/test.js";
import { clickAt, openPlan } from "../support/plan.js";
import { expect, getLaunchOptions } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });
test.beforeEach(({ page }) => page.route("**/api/shop/picture*", (route) => route.abort()));

const getButton = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });

test("a raised price shows in the chip, the total, the budget, the rooms and the shopping list", async ({ page, alcove, store }) => {
  await alcove.run("catalog", "connect", store.url);
  await alcove.call("place_furniture", { product: "Harbour sofa", room: "living" });
  await alcove.call("update_cart", { room: "all" });
  await alcove.call("set_budget", { amount: 800 });
  await openPlan(page, `${alcove.url}/h/flat`);
  await getButton(page, /^Open the cart/).click();
  const cart = page.getByRole("group", { name: "Cart" });
  await expect(cart).toContainText("€50.10 of the budget is left");

  store.getFirstVariant("harbour-sofa").price = "899";
  await getButton(page, "Check out").click();
  await expect(page.getByRole("link", { name: "Pay at Harbour Home" })).toBeVisible();
  await expect(page.locator(".cart-chip")).toHaveText("€899 of €800");
  await expect(cart).toContainText("€99 over the budget");
  for (const part of [".cart-amount", ".cart-total", ".room-cost"]) await expect(cart.locator(part)).toContainText("€899");
  expect(await (await fetch(`${alcove.url}/h/flat/export/csv`)).text()).toContain(",899,899,EUR,yes,");
  expect((await alcove.run("export", "--format", "csv")).stdout).toContain(",899,899,EUR,yes,");
});

test("a product found by a typed search replaces the selected item, in the room and in the cart", async ({ page, alcove }) => {
  const { item } = await alcove.call("place_furniture", { product: "tarn-sofa-3", room: "living", anchor: { wall: "north" } });
  await alcove.call("update_cart", { item: item.id });
  await openPlan(page, `${alcove.url}/h/flat`);
  await clickAt(page, [item.x_cm, item.y_cm]);
  await getButton(page, "Replace").click();
  await page.getByLabel("Search furniture").fill("tarn loveseat");
  const card = page.locator(".product > button:first-child");
  await expect.poll(() => card.count()).toBeLessThan(24);
  await card.filter({ hasText: "Tarn loveseat" }).click();
  await expect(page.getByRole("group", { name: "Preview" })).toContainText("in place of");
  await getButton(page, "Keep it").click();
  await expect(page.locator(".cart-chip")).toHaveText("€420");
  const { items, cart } = await alcove.document();
  for (const records of [items, cart]) expect(Object.values(records).map(({ product }) => product.id)).toEqual(["tarn-loveseat"]);
});
