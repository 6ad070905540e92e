// The whole job, from a plan to a checkout link: by hand, on a phone and by an agent.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { allowStores } from "../store/index.js";
import { test as base } from "../store/test.js";
import { findFreePort } from "../support/alcove.js";
import { waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions } from "../support/test.js";

const plan = fileURLToPath(new URL("../../floorplan/tests/floorplan/read/flat.svg", import.meta.url));

// It is hosted, so that the home can be shared.
const test = base.extend({
  alcove: async ({ stopped, store }, use) => {
    const port = await findFreePort();
    allowStores(stopped, [store]);
    await stopped.start("--port", port, "--public-url", `http://localhost:${port}`, "--open-to-visitors");
    await stopped.run("catalog", "connect", store.url);
    await use(stopped);
  },
});
test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const listSofas = (items) => Object.values(items).filter(({ kind }) => kind === "sofa");

/** Asserts the final state that every variant of the journey must produce. */
async function expectJourneyComplete({ alcove, store, browser }, { home, link, pdf, checkout }) {
  const { items, variants } = await alcove.document(home);
  expect(Object.values(items).map(({ kind }) => kind)).toContain("bed");
  expect(listSofas(items)).toMatchObject([{ name: "Harbour sofa", size: { width: 1980 } }]);
  expect(Object.values(variants).map((variant) => listSofas(variant.items)[0].name === "Harbour sofa").sort()).toEqual([false, true]);
  const { conflicts } = await alcove.call("get_conflicts", { home, room: "all" });
  expect(conflicts.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(execFileSync("pdftotext", ["-", "-"], { input: pdf }).toString()).toMatch(/Living room[^]*1:50/);
  expect(await (await fetch(checkout)).text()).toBe(`Checkout: 1 x ${store.getFirstVariant("harbour-sofa").id}`);

  const guest = await browser.newPage();
  await guest.goto(link);
  await expect(guest.locator(".saved")).toHaveText("View only");
  await expect(guest.locator(".plan-view")).toContainText("Living room");
  await guest.close();
}

async function runJourneyAsUser({ page, alcove, store, browser }) {
  const clickButton = (name, within = page) => within.getByRole("button", { name, exact: typeof name === "string" }).filter({ visible: true }).first().click();
  const dialog = page.getByRole("dialog");
  const chooseMenuEntry = async (entry) => {
    await page.locator(".home-name").click();
    await clickButton(entry, dialog);
  };
  const openTab = async (name) => {
    const button = page.getByRole("group", { name: "Panels" }).getByRole("button", { name }).filter({ visible: true });
    if ((await button.getAttribute("aria-pressed")) !== "true") await button.click();
  };
  const saveLayout = async (name) => {
    await chooseMenuEntry("Saved layouts");
    await dialog.getByRole("textbox").fill(name);
    await clickButton("Save", dialog);
    await expect(dialog.getByRole("button", { name: `Delete ${name}` })).toBeVisible();
  };
  await page.route("**/api/shop/picture*", (route) => route.abort());
  await page.goto(alcove.url);
  await page.locator(".studio.ready").waitFor();
  const example = page.url();

  await chooseMenuEntry("Import a floor plan");
  await dialog.getByLabel("Choose a file").setInputFiles(plan);
  await clickButton("Create and furnish", dialog);
  await clickButton("Have a look", dialog);
  await page.waitForURL((url) => url.href !== example);
  await page.locator(".studio.ready").waitFor();
  await saveLayout("As furnished");
  await clickButton("Close", dialog);

  await openTab("Rooms");
  await page.getByLabel("Search rooms and pieces").fill("sofa");
  await page.locator(".list-row.piece").first().click();
  await openTab("Details");
  await clickButton("Replace");
  await clickButton(/^Harbour sofa/);
  const preview = page.getByRole("group", { name: "Preview" });
  await expect(preview.locator(".verdict.good")).toBeVisible();
  await clickButton("Keep and add to cart", preview);
  await waitUntilSaved(page);

  await saveLayout("Harbour");
  await clickButton("Compare", dialog);
  await expect(page.getByRole("group", { name: "Comparison" })).toContainText(/As furnished.*Harbour/);
  await clickButton("Stop comparing");

  await chooseMenuEntry("Share");
  await clickButton("Make a link to view", dialog);
  const link = await dialog.locator("pre").textContent();
  await clickButton("Close", dialog);

  await chooseMenuEntry("Export");
  const [file] = await Promise.all([page.waitForEvent("download"), clickButton(/^Plan to print/, dialog)]);
  await clickButton("Close", dialog);

  await clickButton(/^Open the cart/);
  await clickButton("Check out");
  const checkout = await page.getByRole("link", { name: "Pay at Harbour Home" }).getAttribute("href");
  const home = page.url().split("/").pop();
  await expectJourneyComplete({ alcove, store, browser }, { home, link, pdf: readFileSync(await file.path()), checkout });
}

test("a person does the whole job", runJourneyAsUser);

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  test("a person does the whole job", runJourneyAsUser);
});

test("an agent does the whole job", async ({ alcove, store, browser }) => {
  const { home } = await alcove.json("import", plan, "--home", "Ours");
  const createGrant = async (...kind) => (await alcove.run("link", "--home", home, ...kind)).stdout.trim();
  const token = await createGrant("--agent", "Helper");
  const agent = await alcove.agent("Helper", { token });

  await agent("furnish_home");
  await agent("save_variant", { name: "As furnished" });
  const { results } = await agent("search_catalog", { query: "harbour", like: "sofa-1", max_price: 800 });
  const preview = await agent("preview_in_room", { product: results[0].id, replaces: "sofa-1" });
  expect(preview).toMatchObject({ fits: true, delivery: { verdict: "fits" } });
  await agent("confirm_preview", { add_to_cart: true });
  await agent("save_variant", { name: "Harbour" });
  const { a, b } = await agent("compare_variants", { a: "As furnished", b: "Harbour" });
  expect(a.cost).not.toEqual(b.cost);

  const { url } = await agent("get_export_link", { format: "pdf" });
  const pdf = Buffer.from(await (await fetch(url, { headers: { authorization: `Bearer ${token}` } })).arrayBuffer());
  const { links } = await agent("get_checkout_link");
  await expectJourneyComplete({ alcove, store, browser }, { home, link: await createGrant(), pdf, checkout: links[0].url });
});
