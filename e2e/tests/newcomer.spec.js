// A newcomer's whole job, from a dropped plan to a checkout link: on a desktop, by touch, and by an agent over MCP.
// With SCREENSHOTS set, each step is saved in the test's output directory.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { createPng, createProductPage } from "../store/fixtures.js";
import { allowStores } from "../store/index.js";
import { StandInServer } from "../store/server.js";
import { findFreePort } from "../support/alcove.js";
import { openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test as base } from "../support/test.js";

const PLAN_PATH = fileURLToPath(new URL("../../floorplan/tests/floorplan/read/flat.svg", import.meta.url));
const BUDGET_EUR = 9000;
const SOFA_NAME = "Alder two-seat sofa";
/** A small photograph is quick. */
const PHOTO_WIDTH_PX = process.env.SCREENSHOTS ? 320 : 96;

// The server is hosted, so that the home can be shared.
const test = base.extend({
  shop: async ({}, use) => {
    const shop = await new StandInServer().start();
    const body = createProductPage(shop.url).replaceAll("Alder armchair", SOFA_NAME).replace("78 cm", "158 cm");
    shop.files = { "/alder": { headers: { "content-type": "text/html" }, body }, "/photo.png": { body: createPng() } };
    await use(shop);
    shop.stop();
  },
  hosted: async ({ stopped, shop }, use) => {
    const port = await findFreePort();
    allowStores(stopped, [shop]);
    await use(await stopped.start("--port", port, "--public-url", `http://localhost:${port}`, "--open-to-visitors"));
  },
});
test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const getGuide = (page) => page.getByRole("group", { name: "Next step" });

/** Asserts the final state that every variant of the job must produce. */
async function expectJobComplete({ hosted, shop, browser }, { home, shareLink, drawings, checkoutLink }) {
  const { items, rooms, settings } = await hosted.document(home);
  const listItems = (kind) => Object.values(items).filter((item) => item.kind === kind);
  expect(settings).toMatchObject({ household: { adults: 2, child_ages: [8] }, budget: { thousandths: BUDGET_EUR * 1000 } });
  expect(Object.values(rooms).map((room) => room.name)).toContain("Our bedroom");
  expect(listItems("bed").length).toBeGreaterThan(0);
  expect(listItems("kitchen").length).toBeGreaterThan(0);
  expect(listItems("sofa")).toMatchObject([{ name: SOFA_NAME, size: { width: 1580 } }]);
  expect(await hosted.call("get_cart", { home })).toMatchObject({ total: ["349 EUR"], remaining: expect.stringMatching(/EUR$/) });
  const { conflicts } = await hosted.call("get_conflicts", { home, room: "all" });
  expect(conflicts.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(execFileSync("pdftotext", ["-", "-"], { input: drawings }).toString()).toMatch(/Our bedroom[^]*Elevations/);
  expect(checkoutLink).toContain(`${shop.url}/alder`);

  const guest = await browser.newPage();
  await guest.goto(shareLink);
  await expect(guest.locator(".saved")).toHaveText("View only");
  await expect(guest.locator(".plan-view")).toContainText("Our bedroom");
  await guest.close();
}

async function followGuide({ page, hosted, shop, browser, hasTouch }, testInfo) {
  test.slow();
  const [dialog, guide] = [page.getByRole("dialog"), getGuide(page)];
  let screenshotCount = 0;
  const takeScreenshot = async () => {
    if (process.env.SCREENSHOTS) await page.screenshot({ path: testInfo.outputPath(`${String(++screenshotCount).padStart(2, "0")}.png`) });
  };
  const press = async (name, within = page) => {
    const button = within.getByRole("button", { name, exact: typeof name === "string" }).filter({ visible: true }).first();
    await button.waitFor();
    await takeScreenshot();
    await (hasTouch ? button.tap() : button.click());
  };
  const chooseMenuEntry = async (entry) => {
    await page.locator(".home-name").click();
    await dialog.getByRole("button", { name: entry, exact: typeof entry === "string" }).click();
  };
  await page.route("**/api/shop/picture*", (route) => route.abort());
  await page.route("**/photos", (route) => {
    const body = route.request().postDataJSON();
    return route.continue(body ? { postData: JSON.stringify({ ...body, input: { ...body.input, width: PHOTO_WIDTH_PX } }) } : {});
  });
  await page.goto(hosted.url);
  await press("Bring in your plan", guide);
  const exampleUrl = page.url();
  await press(/^Import a floor plan/, dialog);
  await dialog.getByLabel("Choose a file").setInputFiles(PLAN_PATH);
  await dialog.getByLabel("Selected").selectOption({ label: "Bedroom" });
  await dialog.getByLabel("Name").fill("Our bedroom");
  await page.keyboard.press("Enter");
  await dialog.locator(".import-name", { hasText: "Our bedroom" }).waitFor();
  await press("Create without furnishing", dialog);
  await page.waitForURL((url) => url.href !== exampleUrl);
  const home = page.url().split("/").pop();

  await press("Check the walls", guide);
  await page.getByText("No kitchen was found.").waitFor();
  await press("They are right", guide);
  await press("Add your household", guide);
  await dialog.getByLabel("Children").selectOption("1");
  await press("Save", dialog);
  await press("Fill every room", guide);
  await dialog.getByLabel(/^Budget/).fill(String(BUDGET_EUR));
  await press("Furnish every room", dialog);
  await expect(guide).toContainText("Step 5 of 6");
  if (await dialog.isVisible()) await press("Have a look", dialog);
  const furnished = await hosted.document(home);

  await chooseMenuEntry(/^Search actions/);
  await press("Plan the kitchen", dialog);
  await press("Use this layout", dialog);
  await waitUntilSaved(page);
  expect((await hosted.document(home)).items).not.toEqual(furnished.items);
  const { conflicts } = await hosted.call("get_conflicts", { home, room: "all" });
  expect(conflicts.filter(({ severity, items = [] }) => severity !== "hint" && items.includes("kitchen-1"))).toEqual([]);

  await press("See it for real", guide);
  await expect(dialog.getByRole("link", { name: "Download" })).toBeVisible({ timeout: 120_000 });
  await press("Close", dialog);

  await chooseMenuEntry(/^Search actions/);
  await press("Paste a product", dialog);
  await dialog.getByRole("textbox").first().fill(`${shop.url}/alder`);
  await press("Read it", dialog);
  const preview = page.getByRole("group", { name: "Preview" });
  await expect(preview).toContainText(/Alder two-seat sofa.*(carried|Carrying it) in/);
  await press(/^Try it in place of the .*sofa/, preview);
  await expect(preview).toContainText(", in place of");
  await press("Keep and add to cart", preview);
  await expect(guide).toBeHidden();

  await chooseMenuEntry("Share");
  await press("Make a link to view", dialog);
  const shareLink = await dialog.locator("pre").textContent();
  await press("Close", dialog);
  await chooseMenuEntry("Export");
  const [file] = await Promise.all([page.waitForEvent("download"), press(/^Drawings for a builder/, dialog)]);
  await press("Close", dialog);
  await press(/^Open the cart/);
  await press("Check out");
  const checkoutLink = await page.locator(`a[href^="${shop.url}/alder"]`).first().getAttribute("href");
  await takeScreenshot();
  await expect(page.locator("body")).not.toContainText(/\d EUR/, { useInnerText: true });
  await expectJobComplete({ hosted, shop, browser }, { home, shareLink, drawings: readFileSync(await file.path()), checkoutLink });
}

test("a newcomer is led from a plan to a checkout", followGuide);

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  test("a newcomer is led from a plan to a checkout", followGuide);
});

test("an agent does the same job over MCP", async ({ hosted, shop, browser }, testInfo) => {
  test.slow();
  const { home } = await hosted.json("import", PLAN_PATH, "--home", "Ours");
  const createLink = async (...flags) => (await hosted.run("link", "--home", home, ...flags)).stdout.trim();
  const token = await createLink("--agent", "Helper");
  const agent = await hosted.agent("Helper", { token });
  const callTool = async (tool, input = {}) => {
    const result = await agent(tool, input);
    if (process.env.SCREENSHOTS) appendFileSync(testInfo.outputPath("calls.txt"), `${tool} ${JSON.stringify(input)}\n${JSON.stringify(result)}\n`);
    expect(result, tool).toMatchObject({ ok: true });
    return result;
  };
  const downloadFile = async (url) => Buffer.from(await (await fetch(url, { headers: { authorization: `Bearer ${token}` } })).arrayBuffer());

  await callTool("get_import_warnings");
  await callTool("update_room", { room: "bedroom", name: "Our bedroom" });
  await callTool("set_household", { adults: 2, child_ages: [8] });
  await callTool("furnish_home", { home_budget: BUDGET_EUR });
  await callTool("plan_kitchen", { room: "living" });
  const { id } = await callTool("add_product", { url: `${shop.url}/alder` });
  const { items } = await callTool("find_objects", { kind: "sofa" });
  expect(await callTool("preview_in_room", { product: id, room: "living", replaces: items[0]?.id })).toMatchObject({ fits: true });
  await callTool("confirm_preview", { add_to_cart: true });
  expect((await callTool("check_delivery", { item: SOFA_NAME })).summary).toContain("gets to the living room");
  // A result with a picture has no structured content, so the gallery shows that it succeeded.
  await agent("render_view", { room: "living", quality: "standard", width: PHOTO_WIDTH_PX });
  const { photos } = await callTool("get_photos");
  expect((await downloadFile(photos[0].url)).length).toBeGreaterThan(1000);
  const drawings = await downloadFile((await callTool("get_export_link", { format: "drawings" })).url);
  const { elsewhere } = await callTool("get_checkout_link");
  // An agent can only ask a person to share the home.
  await callTool("request_share");
  await expectJobComplete({ hosted, shop, browser }, { home, shareLink: await createLink(), drawings, checkoutLink: elsewhere[0].url });
});

test("the guide follows an agent's work, stays hidden once closed, and comes back", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  const guide = getGuide(page);
  await expect(guide).toContainText("Step 2 of 6");
  await alcove.call("set_household", { adults: 1 });
  await expect(guide).toContainText("Step 4 of 6");
  await guide.getByRole("button", { name: "Skip" }).click();
  await expect(guide).toContainText("Step 5 of 6");
  await page.reload();
  await expect(guide).toContainText("Step 5 of 6");
  await guide.getByRole("button", { name: "Hide the steps" }).click();
  await page.reload();
  await page.locator(".studio.ready").waitFor();
  await page.keyboard.press("Control+k");
  await expect(guide).toBeHidden();
  await page.getByRole("button", { name: "Show the next step" }).click();
  await expect(guide).toContainText("Step 4 of 6");
});
