import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { FEED_PATHS } from "../store/merchant-feed.js";
import { test } from "../store/sources-test.js";
import { openPlan } from "../support/plan.js";
import { expect, getLaunchOptions } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }), locale: "de-DE" });

// Rendering the built-in product images would dominate the run time on a slow machine.
test.beforeEach(({ page }) => page.route("**/api/shop/picture*", (route) => route.abort()));

const getButton = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
const getCard = (page, title) => page.locator(".product > button:first-child", { hasText: title });
const listProducts = async (alcove) => (await alcove.json("catalog", "list", "--json")).filter((product) => product.store !== "alcove");

/** Pastes `text` with the keyboard while no field has the focus. */
async function pasteText(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.locator("#surface").focus();
  await page.keyboard.press("ControlOrMeta+V");
}

test("from an empty data directory, a pasted link and a search of all shops end in two sellers' checkouts", async ({ page, alcove, shop, globalCatalog }) => {
  await openPlan(page, alcove.url);
  const home = page.url().split("/").pop();
  await alcove.call("clear_room", { home, room: "living" });
  await pasteText(page, `${shop.url}/alder`);
  const preview = page.getByRole("group", { name: "Preview" });
  await expect(preview).toContainText(/Alder armchair.*78 × 82 × 85 cm.*€349.*It fits here. It can be carried in/);
  await getButton(preview, "Details and corrections").click();
  const dialog = page.getByRole("dialog", { name: "Alder armchair" });
  await expect(dialog).toContainText(/From the page's text.*Pricethe page's product data/);
  await page.keyboard.press("Escape");
  await getButton(preview, "Cancel").click();

  await getButton(page, "Shop").click();
  await page.getByLabel("Search furniture").fill("sofa");
  await page.getByLabel("Fits").selectOption({ index: 1 });
  await expect(getCard(page, /sofa/i).first()).toContainText("spare");
  expect(globalCatalog.requests, "nothing is sent before the search is turned on").toEqual([]);
  await getButton(page, "Search all Shopify shops").click();
  await expect(getCard(page, "Fjord sofa")).toContainText(/€899.*cm spare.*in.*Fjord Living/);
  await expect(getCard(page, "Linden <b>sofa</b>")).toBeVisible();
  await expect(page.locator(".products")).not.toContainText(/Banquet|Secret/);
  await expect(getCard(page, "Fjord sofa").locator("img")).toHaveAttribute("src", `${globalCatalog.url}/101.png`);
  await expect(getCard(page, "Fjord sofa").locator("img")).toHaveJSProperty("naturalWidth", 1);
  expect(globalCatalog.calls[0]).toMatchObject({ query: "sofa", context: { address_country: "DE" }, filters: { ships_to: { country: "DE" } } });
  await getCard(page, "Fjord sofa").click();
  await getButton(preview, "Keep and add to cart").click();
  await expect(page.locator(".cart-chip")).toHaveText("€899");
  await page.keyboard.press("Escape");
  await page.getByLabel("Fits").selectOption("");
  await page.getByLabel("Search furniture").fill("sideboard");
  await getCard(page, "Linden sideboard").click();
  await getButton(preview, "Keep and add to cart").click();

  await getButton(page, /^Open the cart/).click();
  await getButton(page, "Check out").click();
  await expect(page.getByRole("link", { name: "Pay at Fjord Living" })).toHaveAttribute("href", "https://fjord-living.example/cart/101:1");
  await expect(page.getByRole("link", { name: "Pay at Linden Works" })).toHaveAttribute("href", "https://linden-works.example/cart/201:1");
  await alcove.stop();
  expect((await listProducts(alcove)).map((product) => product.title), "no search result is stored").toEqual(["Alder armchair"]);
});

test("a pasted product's variant is added and removed in its dialog", async ({ page, alcove, shop }) => {
  await openPlan(page, await alcove.importFlat());
  await pasteText(page, `${shop.url}/alder`);
  await getButton(page, "Details and corrections").click();
  const dialog = page.getByRole("dialog", { name: "Alder armchair" });
  await dialog.getByText("Correct its colours and options").click();
  await dialog.getByLabel("Add an option").fill("Petrol blue");
  await page.keyboard.press("Enter");
  await expect(dialog.getByLabel("This option’s name")).toHaveValue("Petrol blue");
  await getButton(dialog, "Remove this option").click();
  await expect(dialog.getByLabel("This option’s name")).not.toHaveValue("Petrol blue");
  await expect(dialog).not.toContainText("Petrol blue");
});

test("the bookmarklet and a dropped page work where the shop refuses a server", async ({ page, alcove, shop }) => {
  const html = shop.files["/alder"].body;
  shop.files["/refused"] = { status: 403, headers: { "content-type": "text/html" }, body: html };
  await openPlan(page, await alcove.importFlat());
  await pasteText(page, `${shop.url}/refused`);
  await expect(page.getByRole("dialog")).toContainText("does not let a server read its pages");
  const bookmarklet = await page.getByRole("link", { name: "Try in Alcove" }).getAttribute("href");
  await page.keyboard.press("Escape");

  const shopPage = await page.context().newPage();
  await shopPage.goto(`${shop.url}/refused`);
  const opened = page.context().waitForEvent("page");
  await shopPage.evaluate(decodeURIComponent(bookmarklet.replace("javascript:", "")));
  const studio = await opened;
  await expect(studio.getByRole("dialog")).toContainText(`${shop.url}/refused`);
  expect(await listProducts(alcove), "nothing is added before the confirmation").toEqual([]);
  await getButton(studio, "Try it in my room").click();
  await expect(studio.getByRole("group", { name: "Preview" })).toContainText(/Alder armchair.*€349/);
  await studio.close();

  const dataTransfer = await page.evaluateHandle((html) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([html], "saved.html", { type: "text/html" }));
    return transfer;
  }, html.replaceAll("Alder armchair", "Rowan armchair"));
  await page.locator("#surface").dispatchEvent("drop", { dataTransfer });
  const preview = page.getByRole("group", { name: "Preview" });
  await expect(preview).toContainText("Rowan armchair");
  await getButton(preview, "Details and corrections").click();
  await page.getByText("Correct the name, package").click();
  await page.getByLabel("Largest package").fill("80 x 60 x 90 cm");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Packagecorrected by hand");
  expect((await alcove.call("get_product", { product: "Rowan armchair" })).package_cm).toEqual([90, 80, 60]);
});

test("Find real ones swaps a room's pieces within the budget in one undo step", async ({ page, alcove }) => {
  const url = await alcove.importFlat();
  await alcove.call("place_furniture", { kind: "sofa", width_cm: 195, depth_cm: 90, room: "living", anchor: { wall: "north" } });
  await alcove.call("place_furniture", { kind: "coffee_table", width_cm: 100, depth_cm: 55, room: "living", anchor: { centered: true } });
  await alcove.call("set_budget", { amount: 900, currency: "EUR" });
  const listNames = async () => Object.values((await alcove.document()).items).map((item) => item.name).sort();
  const originalNames = await listNames();
  await openPlan(page, url);
  await getButton(page, "Shop").click();
  await getButton(page, "Find real ones").click();
  const dialog = page.getByRole("dialog");
  await getButton(dialog, "Search all Shopify shops").click();
  await expect(dialog).toContainText("€848 of €900");
  await getButton(dialog, "Swap 2 pieces").click();
  await expect.poll(listNames).toEqual(["Fjord coffee table", "Linden <b>sofa</b>"]);
  // The server commits before the page closes the dialog and enables Undo.
  await expect(dialog).toBeHidden();
  await expect(page.getByRole("button", { name: /^Undo: Replaced 2/ })).toBeEnabled();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect.poll(listNames).toEqual(originalNames);
});

test("catalog check tries the Global Catalog with and without a key", async ({ alcove, globalCatalog }) => {
  const check = (...flags) => alcove.run("catalog", "check", "global", "--country", "GB", ...flags);
  expect((await check()).stdout).toContain("Checkout: https://fjord-living.example/cart/101:1");
  globalCatalog.key = "client:hunter2";
  expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining("asks for a key") });
  expect(await check("--key", "client:wrong")).toMatchObject({ code: 1, stderr: expect.stringContaining("refused the key") });
  expect(await check("--key", globalCatalog.key)).toMatchObject({ code: 0, stdout: expect.stringContaining("with the key") });
});

test("a chosen offer is priced again after a restart, and a failed search leaves the other results", async ({ alcove, globalCatalog }) => {
  await alcove.importFlat();
  await alcove.run("catalog", "global", "on", "--country", "DE");
  const { results } = await alcove.call("search_catalog", { category: "sofa", room: "living", fits_wall: "north", store: "global" });
  expect(results.find((row) => row.title === "Fjord sofa")).toMatchObject({ id: "global/101", seller: "Fjord Living", delivery: "tight" });
  await alcove.call("update_cart", { product: "global/101", quantity: 2 });
  await alcove.stop();
  await alcove.start();
  const agent = await alcove.agent("Shopper");
  expect((await agent("get_checkout_link")).links).toMatchObject([{ name: "Fjord Living", url: "https://fjord-living.example/cart/101:2" }]);
  globalCatalog.files["/api/ucp/mcp"] = { status: 429 };
  const fallback = await agent("search_catalog", { category: "sofa" });
  expect(fallback.results.length).toBeGreaterThan(0);
  expect(fallback.hint).toContain("fewer searches");
});

test("a WooCommerce shop connects by its address and gives its checkout link", async ({ alcove, woo }) => {
  await alcove.importFlat();
  expect((await alcove.run("catalog", "connect", woo.url)).stdout).toContain("107 products");
  const bench = (await listProducts(alcove)).find((product) => product.title === "Birch & ash bench");
  expect(bench).toMatchObject({ kind: "bench", width_cm: 120, price: "249", currency: "EUR" });
  await alcove.call("update_cart", { product: bench.id, quantity: 2 });
  await alcove.call("update_cart", { product: "Moss sofa", colorway: "grey" });
  const { links } = await (await alcove.agent("Shopper"))("get_checkout_link");
  expect(links).toMatchObject([{ url: `${woo.url}/checkout-link/?products=1:2,4:1`, subtotal: "1347 EUR" }]);
});

for (const path of FEED_PATHS) {
  test(`the feed ${path} connects by its address, with today's prices and no parcel as a size`, async ({ alcove, feed }) => {
    expect((await alcove.run("catalog", "connect", feed.url + path)).stdout).toContain("has 2 products");
    const products = await listProducts(alcove);
    expect(products.find((product) => product.kind === "desk")).toMatchObject({ width_cm: 120, depth_cm: 60, height_cm: 74, price: "249", currency: "GBP" });
    expect(products.find((product) => product.kind === "bench")).toMatchObject({ width_cm: null, price: "150" });
  });
}

test("a saved page imports from the command line", async ({ alcove, shop }) => {
  writeFileSync(join(alcove.data, "alder.html"), shop.files["/alder"].body);
  expect((await alcove.run("catalog", "import", join(alcove.data, "alder.html"))).code).toBe(0);
  const products = await listProducts(alcove);
  expect(products.find((product) => product.kind === "armchair")).toMatchObject({ width_cm: 78, depth_cm: 82, height_cm: 85, price: "349" });
});

test("a page that cannot be used gets a message with the next step", async ({ alcove, shop, other }) => {
  await alcove.importFlat();
  const html = { "content-type": "text/html" };
  shop.files["/about"] = { headers: html, body: "<!doctype html><title>About us</title><h1>About us</h1><p>We make chairs.</p>" };
  shop.files["/huge"] = { headers: html, body: Buffer.alloc(21 << 20, " ") };
  shop.files["/moved"] = { status: 302, headers: { location: `${other.url}/alder` } };
  const agent = await alcove.agent("Shopper");
  for (const [url, message] of [
    [`${shop.url}/about`, /does not describe one product.*bookmarklet/],
    [`${shop.url}/gone`, /no page.*Copy the address/],
    [`${shop.url}/huge`, /20 MB/],
    [`${shop.url}/moved`, /public/],
    [`${other.url}/alder`, /public/],
  ]) {
    expect(JSON.stringify(await agent("add_product", { url })), url).toMatch(message);
  }
  expect(other.requests, "an address that is not allowed gets no request").toEqual([]);
});
