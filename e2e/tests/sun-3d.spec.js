import { expect, test } from "../support/test.js";
import { waitUntilIdle } from "../support/view.js";

test.use({ viewport: { width: 1280, height: 720 } });

/** Counts a screenshot's pixels in the view: those that are unpainted, pure blue, and as orange as the floor map. */
async function countPixels(page) {
  await waitUntilIdle(page);
  const png = await page.screenshot({ clip: { x: 320, y: 120, width: 630, height: 600 } });
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const counts = { unpainted: 0, blue: 0, orange: 0 };
    for (let index = 0; index < data.length; index += 4) {
      const [red, green, blue, alpha] = data.subarray(index, index + 4);
      counts.unpainted += Number(alpha < 255);
      counts.blue += Number(blue > red + 60);
      counts.orange += Number(red > 200 && red > blue + 130 && red > green + 55);
    }
    return counts;
  }, [...png]);
}

test("furniture hides the floor map in 3D, and the whole view is painted", async ({ alcove, page }) => {
  test.slow();
  const url = await alcove.importFlat();
  await alcove.call("place_furniture", { kind: "pouf", width_cm: 80, depth_cm: 80, x_cm: 250, y_cm: 260 });
  await alcove.call("set_colorway", { item: "pouf", colorway: "#1030e0" });
  await page.goto(url);
  const before = await countPixels(page);
  expect(before.unpainted).toBe(0);
  expect(before.blue).toBeGreaterThan(500);

  await page.getByRole("button", { name: "Study the sun" }).click();
  await expect.poll(async () => (await countPixels(page)).orange, { timeout: 60_000 }).toBeGreaterThan(before.orange + 100);
  expect((await countPixels(page)).blue).toBeGreaterThan(before.blue * 0.98);
  await expect(page.locator(".marks .sun-map")).toHaveCount(0);
});
