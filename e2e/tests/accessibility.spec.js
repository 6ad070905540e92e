// Every dialog that the action search offers, in the dark theme and in feet and inches. A new one is covered by itself.
import { fileURLToPath } from "node:url";

import AxeBuilder from "@axe-core/playwright";

import { openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }), colorScheme: "dark" });

const PLAN_PATH = fileURLToPath(new URL("../../floorplan/tests/floorplan/read/flat.svg", import.meta.url));
/** The first action that is not a feature's. The features' actions come before it. */
const FIRST_SHELL_ACTION = "Use centimetres";
/** These start a long job, edit the home, or open a panel. The gallery is the same dialog as a new photograph. */
const SKIPPED_ACTIONS = ["Take a photo", "Empty the home", "Surroundings and place", "Sun study"];
/** A product's name, such as "Mist curtains, up to 200 cm", is the shop's text. */
const METRIC_PATTERN = /(?<!, up to \d*)\d ?(cm|mm|m²|m)(?![\p{L}])|\d EUR/u;
/** The tools' own reference gives lengths in centimetres. */
const METRIC_DIALOGS = ["Tools"];

/** The problems of what `selector` shows: those that axe finds, metric lengths, and controls beyond the window's sides. */
async function listProblems(page, selector, title) {
  await waitUntilSaved(page);
  const axe = new AxeBuilder({ page }).include(selector).exclude("svg[aria-hidden]").options({ rules: { "target-size": { enabled: true } } });
  const problems = (await axe.analyze()).violations.map(({ id, nodes }) => `${id} at ${nodes[0].target} (${nodes[0].failureSummary})`);
  const { text, clipped } = await page.locator(selector).evaluate((root) => {
    const isClipped = ({ width, left, right }) => width > 1 && (left < 0 || right > innerWidth);
    // A panorama's doorway may be behind the viewer. The tour's test checks that Tab turns to it.
    const controls = [...root.querySelectorAll("button, input, select, a")].filter((it) => !it.closest(".tour-link"));
    const values = [...root.querySelectorAll("input[type=text]")].map((input) => input.value);
    return { text: [root.innerText, ...values].join("\n"), clipped: controls.filter((it) => isClipped(it.getBoundingClientRect())).map((it) => it.outerHTML.slice(0, 80)) };
  });
  if (!METRIC_DIALOGS.includes(title)) problems.push(...text.split("\n").filter((line) => METRIC_PATTERN.test(line)));
  return [...problems, ...clipped].map((problem) => `${title}: ${problem}`);
}

/** The dialog's pointer targets that Tab does not reach. */
function listUnreachableControls(page) {
  return page.locator("dialog").evaluate((dialog) => {
    const isPointerTarget = (element) => getComputedStyle(element).cursor === "pointer" && element.checkVisibility();
    const elements = [...dialog.querySelectorAll(".dialog-body *")].filter(isPointerTarget);
    return elements.filter((it) => !it.closest("button, a[href], input, select, label, summary, [tabindex]")).map((it) => it.outerHTML.slice(0, 80));
  });
}

async function auditFeatures({ alcove, page }, testInfo) {
  test.setTimeout(600_000);
  await page.route("**/api/shop/picture*", (route) => route.abort());
  const { url } = await alcove.call("create_home", { name: "Flat", template: "studio", units: "imperial" });
  await alcove.call("set_baseline");
  await alcove.call("set_household", { adults: 2, child_ages: [4] });
  await alcove.call("set_finishes", { room: "bathroom", wall_tiles: { width_cm: 20, height_cm: 10 }, covering_height_cm: 120 });
  await alcove.call("edit_site", { action: "add_trees", side: "west" });
  await alcove.call("update_cart", { room: "all" });
  await openPlan(page, url);
  const [dialog, problems] = [page.getByRole("dialog"), []];
  const audit = async (selector, title) => {
    problems.push(...(await listProblems(page, selector, title)));
    if (process.env.SCREENSHOTS) await page.screenshot({ path: testInfo.outputPath(`${title.replaceAll(/\W+/g, "-")}.png`) });
  };
  const runAction = async (name) => {
    await page.keyboard.press("Control+k");
    await dialog.getByRole("searchbox").fill(name);
    await dialog.getByRole("button", { name }).first().press("Enter");
  };

  await page.keyboard.press("Control+k");
  await dialog.getByRole("button", { name: FIRST_SHELL_ACTION }).waitFor();
  const actions = await dialog.locator(".list-row > span").allInnerTexts();
  await page.keyboard.press("Escape");
  for (const action of actions.slice(0, actions.indexOf(FIRST_SHELL_ACTION)).filter((it) => !SKIPPED_ACTIONS.includes(it) && !it.startsWith("Show "))) {
    await runAction(action);
    await page.locator("dialog[open]:not(.finder)").waitFor();
    await audit("dialog", action);
    problems.push(...(await listUnreachableControls(page)).map((html) => `${action}: no keyboard for ${html}`));
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  }

  const seenTabs = new Set();
  for (const mode of ["Build", "Shop", "Furnish"]) {
    await runAction(`${mode} mode`);
    for (const tab of await page.locator(".tabs > button:visible").all()) {
      const name = await tab.innerText();
      if (seenTabs.has(name)) continue;
      seenTabs.add(name);
      if ((await tab.getAttribute("aria-pressed")) !== "true") await tab.press("Enter");
      await audit(".studio", name);
    }
  }
  await runAction("Sun study");
  await page.getByRole("button", { name: "Study the sun" }).waitFor({ state: "hidden" });
  await audit(".panel.right", "Sun study");
  for (const item of ["Kitchen units", "Toilet"]) {
    await runAction(item);
    await page.keyboard.press("e");
    await page.getByLabel("Width", { exact: true }).first().waitFor();
    await audit(".panel.right", item);
  }
  expect(problems).toEqual([]);
}

/** The problems of the open dialog, with the pointer targets that Tab does not reach. */
async function auditDialog(page, testInfo, title) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: testInfo.outputPath(`${title.replaceAll(/\W+/g, "-")}.png`) });
  const unreachable = (await listUnreachableControls(page)).map((html) => `${title}: no keyboard for ${html}`);
  return [...(await listProblems(page, "dialog", title)), ...unreachable];
}

async function auditImportReview({ alcove, page, hasTouch }, testInfo) {
  test.slow();
  await page.route("**/api/shop/picture*", (route) => route.abort());
  await openPlan(page, (await alcove.call("create_home", { name: "Flat", template: "studio", units: "imperial" })).url);
  const dialog = page.getByRole("dialog");
  await page.locator(".home-name").press("Enter");
  await dialog.getByRole("button", { name: "Import a floor plan" }).press("Enter");
  await dialog.getByLabel("Choose a file").setInputFiles(PLAN_PATH);
  await expect(dialog.locator(".import-room")).toHaveCount(4, { timeout: 90_000 });
  const problems = await auditDialog(page, testInfo, "Review of a room");
  await dialog.getByLabel("Selected").selectOption({ label: "Outside window of the bedroom" });
  problems.push(...(await auditDialog(page, testInfo, "Review of a window")));
  expect(problems).toEqual([]);

  // A room is selected and a fixture added by touch, or else by keyboard alone.
  const fixtureCount = await dialog.locator(".import-fixture").count();
  const tapBedroom = async () => {
    const { x, y, width, height } = await dialog.locator(".import-name", { hasText: "Bedroom" }).boundingBox();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
  };
  await (hasTouch ? tapBedroom() : dialog.getByLabel("Selected").selectOption({ label: "Bedroom" }));
  await expect(dialog.getByLabel("Name")).toHaveValue("Bedroom");
  await dialog.getByLabel("Add what is missing").selectOption("Fitted cupboard");
  expect(await auditDialog(page, testInfo, "Adding a fixture")).toEqual([]);
  await (hasTouch ? tapBedroom() : dialog.getByRole("button", { name: "Add it there" }).press("Enter"));
  await expect(dialog.locator(".import-fixture")).toHaveCount(fixtureCount + 1);
}

async function auditTour({ alcove, page, hasTouch }, testInfo) {
  test.slow();
  const url = await alcove.importFlat();
  await alcove.call("update_home", { units: "imperial" });
  for (const room of ["living", "bedroom"]) await alcove.call("render_view", { room, panorama: true, quality: "standard", width: 128 });
  await page.goto(`${url}#tour`);
  const panorama = page.getByRole("group", { name: /^Panorama/ });
  await panorama.waitFor();
  expect(await auditDialog(page, testInfo, "Tour")).toEqual([]);

  const getYaw = () => panorama.evaluate((node) => parseFloat(getComputedStyle(node).getPropertyValue("--yaw")));
  const initialYaw = await getYaw();
  if (hasTouch) {
    const session = await page.context().newCDPSession(page);
    for (const [type, x] of [["touchStart", 300], ["touchMove", 240], ["touchMove", 180], ["touchEnd"]]) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: 200 }] : [] });
    }
  } else {
    await panorama.press("ArrowRight");
  }
  await expect.poll(getYaw).toBeGreaterThan(initialYaw + 10);
  if (!hasTouch) {
    await page.keyboard.press("Tab");
    await expect(panorama.getByRole("button", { name: "Bedroom" })).toBeInViewport();
  }
  const bedroomButton = page.getByRole("dialog").getByRole("group", { name: "Rooms" }).getByRole("button", { name: "Bedroom" });
  await (hasTouch ? bedroomButton.tap() : bedroomButton.press("Enter"));
  await expect(panorama.getByRole("button", { name: /Living/ })).toHaveCount(1);
  await expect(bedroomButton).toHaveAttribute("aria-pressed", "true");
  if (!hasTouch) await expect(bedroomButton).toBeFocused();
}

function declareAuditTests() {
  test("every feature is accessible, and shows feet and inches", auditFeatures);
  test("the import review is accessible, and shows feet and inches", auditImportReview);
  test("the tour is accessible", auditTour);
}

declareAuditTests();

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  declareAuditTests();
});
