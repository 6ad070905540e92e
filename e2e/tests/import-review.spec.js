// The review of an imported plan, and the warnings that stay with the home.
import { readFileSync } from "node:fs";

import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const planSvg = readFileSync(new URL("../../floorplan/tests/floorplan/read/flat.svg", import.meta.url), "utf8");

async function openReview(page, alcove, name, buffer) {
  await alcove.importFlat();
  await page.goto(alcove.url);
  await expect(page.locator(".studio.ready")).toBeAttached();
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
    },
    [name, [...buffer]],
  );
  return page.getByRole("dialog");
}

/** Presses the point at the fractions `x` and `y` of the box of `locator`. */
async function pressWithin(page, locator, x, y) {
  const box = await locator.boundingBox();
  await page.mouse.click(box.x + box.width * x, box.y + box.height * y);
}

async function enterText(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

test("the review corrects names, openings, dividers and fixtures, and its warnings stay with the home", async ({ page, alcove }, testInfo) => {
  test.slow();
  await page.setViewportSize({ width: 1440, height: 900 });
  const dialog = await openReview(page, alcove, "Our flat.svg", Buffer.from(planSvg));
  await expect(dialog.locator(".import-room")).toHaveCount(4, { timeout: 90_000 });
  await expect(dialog.getByLabel("Name")).toHaveValue("Living room");
  await page.screenshot({ path: testInfo.outputPath("review.png") });

  const [selected, addition] = [dialog.getByLabel("Selected"), dialog.getByLabel("Add what is missing")];
  await addition.selectOption("Divider");
  const livingRoom = dialog.locator(".import-room.chosen");
  await pressWithin(page, livingRoom, 0.1, 0.25);
  await pressWithin(page, livingRoom, 0.9, 0.27);
  await expect(dialog.locator(".import-room")).toHaveCount(5);
  await enterText(dialog.getByLabel("Name"), "Кухня");
  await expect(dialog.locator(".import-name", { hasText: "Кухня" })).toBeVisible();
  await dialog.getByLabel("Used as").selectOption("kitchen");
  const kitchenWarning = dialog.locator(".plan-warning", { hasText: "No kitchen units were found in Кухня" });
  await kitchenWarning.getByRole("button", { name: "Add kitchen units" }).click();
  await expect(kitchenWarning).toHaveCount(0);

  await selected.selectOption({ label: "Bedroom" });
  await dialog.getByLabel("Used as").selectOption("office");
  const fixtureCount = await dialog.locator(".import-fixture").count();
  await addition.selectOption("Fitted cupboard");
  await pressWithin(page, dialog.locator(".import-room.chosen"), 0.9, 0.5);
  await expect(dialog.locator(".import-fixture")).toHaveCount(fixtureCount + 1);
  await expect(dialog.getByLabel("Name")).toHaveValue("Bedroom");

  await selected.selectOption({ label: "Outside window of the bedroom" });
  await dialog.getByLabel("Kind").selectOption("door");
  await dialog.getByRole("button", { name: "Make it the front door" }).click();
  await expect(dialog).toContainText("The front door opens into the bedroom, which is unusual.");
  await page.screenshot({ path: testInfo.outputPath("corrected.png") });
  await dialog.getByRole("button", { name: "Enter by the hall" }).click();
  await expect(dialog).not.toContainText("which is unusual");
  await dialog.getByLabel("Kind").selectOption("window");
  await expect(dialog.locator(".import-window")).toHaveCount(3);
  await dialog.getByRole("button", { name: "Create without furnishing" }).click();
  await page.waitForURL(/\/h\/our-flat/);

  const exportOutline = () => alcove.json("export", "--format", "outline", "--home", "Our flat");
  const home = await exportOutline();
  expect(home.rooms).toEqual(expect.arrayContaining([expect.objectContaining({ name: "Bedroom", type: "office" }), expect.objectContaining({ name: "Кухня", type: "kitchen" })]));
  expect(home.fixtures.map((fixture) => fixture.type)).toEqual(expect.arrayContaining(["kitchen", "built_in_wardrobe"]));
  expect([home.open_boundaries.length, home.windows.length, home.doors.filter((door) => door.kind === "entrance_door").length]).toEqual([1, 3, 1]);

  await expect(page.locator(".studio.ready")).toBeAttached();
  await page.locator(".top-bar").getByRole("button", { name: "Build" }).click();
  const northWarning = page.locator(".plan-warning", { hasText: "No north arrow" });
  await expect(northWarning).toBeVisible();
  await expect(page.locator("image.underlay")).toBeAttached();
  await page.screenshot({ path: testInfo.outputPath("build.png") });
  await northWarning.getByRole("button", { name: /Dismiss/ }).click();
  await expect(northWarning).toHaveCount(0);

  await enterText(page.getByLabel("Real width"), "4.68 m");
  const getBedroomWidth = async () => {
    const xs = (await exportOutline()).rooms.find((room) => room.name === "Bedroom").polygon.map(([x]) => x);
    return Math.round(Math.max(...xs) - Math.min(...xs));
  };
  await expect.poll(getBedroomWidth).toBe(364);
});

test("on a phone no warning lies under a button, and the plan stays in view", async ({ page, alcove }, testInfo) => {
  test.slow();
  await page.setViewportSize({ width: 390, height: 844 });
  const dialog = await openReview(page, alcove, "Our flat.svg", Buffer.from(planSvg));
  await expect(dialog.locator(".import-room")).toHaveCount(4, { timeout: 90_000 });
  await page.screenshot({ path: testInfo.outputPath("phone-top.png") });
  const [lastWarning, createButton] = [dialog.locator(".plan-warning").last(), dialog.getByRole("button", { name: "Create and furnish" })];
  await createButton.scrollIntoViewIfNeeded();
  await page.screenshot({ path: testInfo.outputPath("phone-end.png") });
  const [warningBox, buttonBox] = [await lastWarning.boundingBox(), await createButton.boundingBox()];
  expect(warningBox.y + warningBox.height).toBeLessThan(buttonBox.y);
  await expect(lastWarning).toBeInViewport({ ratio: 1 });
  await expect(dialog.locator(".import-overlay")).toBeInViewport({ ratio: 0.95 });
});

test("an AVIF picture is converted by the browser", async ({ page, stopped }) => {
  test.slow();
  stopped.env.ALCOVE_MODELS = stopped.data;
  const picture = readFileSync(new URL("../fixtures/flat.avif", import.meta.url));
  const dialog = await openReview(page, await stopped.start(), "Flat.avif", picture);
  await expect(dialog.locator(".import-room")).toHaveCount(3, { timeout: 90_000 });
});
