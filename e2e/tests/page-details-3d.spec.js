import { expect, test } from "../support/test.js";

test.use({ viewport: { width: 480, height: 360 } });

test("a reload keeps the walk, and its keys work after the time slider", async ({ alcove, page }) => {
  await page.goto(await alcove.importFlat());
  await page.locator(".studio.ready").waitFor();
  const walkButton = page.getByRole("group", { name: "Kind of view" }).getByRole("button", { name: "Walk" });
  await walkButton.click();
  await page.reload();
  await expect(walkButton).toHaveAttribute("aria-pressed", "true");
  await page.locator("canvas.view3d.shown").waitFor();

  const slider = page.getByLabel("Time of day");
  await slider.focus();
  // The walk takes a key by preventing its default action.
  const isTakenByWalk = (code) => slider.evaluate((input, code) => !input.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true, cancelable: true })), code);
  expect([await isTakenByWalk("ArrowLeft"), await isTakenByWalk("KeyW")]).toEqual([false, true]);
});
