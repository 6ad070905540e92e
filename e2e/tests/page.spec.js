import AxeBuilder from "@axe-core/playwright";

import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

async function chooseMenuEntry(page, entry) {
  await page.locator(".home-name").click();
  await page.getByRole("dialog").getByRole("button", { name: entry }).click();
}

test("the plan and the panels are there before any script", async ({ alcove, browser }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(await alcove.importFlat());
  await expect(page.locator(".plan-view").getByText("Bedroom")).toBeVisible();
  await expect(page.getByRole("heading", { name: "Living", exact: true })).toBeVisible();
  await page.close();
});

test("an offline page says so, saves nothing, and catches up", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await callWebMcpTool(page, "place_furniture", { kind: "sofa", x_cm: 250, y_cm: 180 });
  await clickAt(page, [250, 180]);
  // The item's details are fetched on demand, which needs the server.
  await page.getByLabel("Across").waitFor();
  await alcove.stop();
  await expect(page.locator(".saved")).toContainText("Offline");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".toast.failed")).toContainText("nothing was changed");
  await expect(page.getByLabel("Across")).toHaveValue("250 cm");

  await alcove.json("call", "move_furniture", JSON.stringify({ item: "sofa-1", dx_cm: 40 }), "--home", "flat");
  await alcove.start();
  await waitUntilSaved(page);
  await expect(page.getByLabel("Across")).toHaveValue("290 cm");
  expect(JSON.stringify(await callWebMcpTool(page, "get_selection"))).toContain("sofa-1");
});

test("an edit shows in another tab, and units change no geometry", async ({ alcove, page, context }) => {
  const url = await alcove.importFlat();
  const other = await context.newPage();
  await openPlan(other, url);
  await openPlan(page, url);
  await callWebMcpTool(page, "place_furniture", { kind: "sofa", x_cm: 250, y_cm: 180 });
  await clickAt(other, [250, 180]);
  const { items, corners } = await alcove.document();
  await chooseMenuEntry(page, "Name and settings");
  await page.getByRole("button", { name: "Feet and inches" }).click();
  await expect(other.getByLabel("Width", { exact: true })).toHaveValue("7' 2 5/8\"");
  expect(await alcove.document()).toMatchObject({ items, corners });
});

test("a home is renamed, duplicated, binned and restored, and another starts from a template", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await chooseMenuEntry(page, "Name and settings");
  await page.getByLabel("Name", { exact: true }).fill("Ours");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("Ours · Alcove");
  await page.keyboard.press("Escape");

  await chooseMenuEntry(page, "All homes");
  await page.getByRole("button", { name: "Duplicate Ours" }).click();
  await expect(page).toHaveTitle("Ours copy · Alcove");
  await page.locator(".studio.ready").waitFor();
  expect((await alcove.document("Ours copy")).walls).toEqual((await alcove.document("Ours")).walls);

  await chooseMenuEntry(page, "All homes");
  await page.getByRole("button", { name: "Move Ours to the bin" }).click();
  await expect(page.getByRole("link", { name: /^Ours \d/ })).toBeHidden();
  await page.getByRole("button", { name: "Restore" }).click();
  await expect(page.getByRole("link", { name: /^Ours \d/ })).toBeVisible();

  await page.getByRole("button", { name: /^Studio/ }).click();
  await expect(page).toHaveTitle(/^Studio/);
  const created = await alcove.document(new URL(page.url()).pathname.split("/").at(-1));
  expect(Object.values(created.items).map((item) => item.kind)).toContain("bed");
});

const screens = { desktop: { width: 1440, height: 900 }, phone: { width: 390, height: 844 } };
for (const [screen, colorScheme] of [["desktop", "light"], ["desktop", "dark"], ["phone", "light"]]) {
  test(`axe finds nothing on any panel or dialog: ${screen}, ${colorScheme}`, async ({ alcove, page }) => {
    test.slow();
    await page.setViewportSize(screens[screen]);
    await page.emulateMedia({ colorScheme });
    await openPlan(page, alcove.url);
    const findings = [];
    const runAudit = async (where) => {
      // The drawings hold thousands of paths, and nothing for a screen reader.
      const { violations } = await new AxeBuilder({ page }).exclude(".plan-view").analyze();
      findings.push(...violations.map(({ id, nodes }) => `${where}: ${id} at ${nodes[0].target} (${nodes[0].failureSummary})`));
      if (await page.evaluate(() => document.querySelector(".top-bar").scrollWidth > innerWidth)) findings.push(`${where}: too wide`);
    };
    const seen = new Set();
    for (const mode of ["build", "shop", "furnish"]) {
      await callWebMcpTool(page, "set_mode", { mode });
      for (const tab of await page.locator(".tabs > button:visible").all()) {
        const name = await tab.innerText();
        if (seen.has(name)) continue;
        seen.add(name);
        await tab.click();
        await runAudit(name);
      }
    }
    await page.keyboard.press("n");
    await runAudit("a piece");
    await page.keyboard.press("Control+a");
    await runAudit("several pieces");
    await page.locator(".home-name").click();
    await runAudit("the menu");
    await page.keyboard.press("Escape");
    for (const action of ["All homes", "Name and settings", "Add my own piece", "Keyboard shortcuts"]) {
      await page.keyboard.press("Control+k");
      await page.getByRole("dialog").getByRole("button", { name: action }).click();
      await runAudit(action);
      await page.keyboard.press("Escape");
    }
    expect(findings).toEqual([]);
  });
}
