// What an agent can ask of an open page.
import { openPlan, toScreenPoint } from "../support/plan.js";
import { expect, test } from "../support/test.js";
import { waitUntilIdle } from "../support/view.js";

// Small, because every pixel is drawn in software.
test.use({ viewport: { width: 640, height: 560 } });

test("an agent turns the camera, from the plan too", async ({ page, alcove }) => {
  await openPlan(page, await alcove.importFlat());
  const getAngles = async () => {
    await waitUntilIdle(page);
    await alcove.call("save_view", { name: "Now" });
    const { yaw, pitch } = (await alcove.document()).views["view-now"].camera;
    return [Math.round(yaw), Math.round(pitch)];
  };
  await alcove.call("set_view", { heading: 90, tilt: 60 });
  await expect.poll(getAngles, { timeout: 60_000 }).toEqual([90, 60]);
  await alcove.call("set_view", { view: "walk", room: "bedroom", heading: 180, tilt: 0 });
  await expect.poll(getAngles, { timeout: 60_000 }).toEqual([180, 0]);
});

test("an agent learns what is hovered, and opens the Share dialog with or without a page", async ({ page, alcove }) => {
  const url = await alcove.importFlat();
  await alcove.call("place_furniture", { kind: "dining_table", x_cm: 250, y_cm: 200 });
  const request = await alcove.call("request_share");
  await openPlan(page, url);
  const { x, y } = await toScreenPoint(page, [250, 200]);
  await page.mouse.move(x, y, { steps: 2 });
  await expect.poll(async () => (await alcove.call("get_selection")).hovered).toBe("dining-table-1");

  await alcove.call("request_share");
  await expect(page.getByRole("dialog")).toContainText("Share");
  await page.goto("about:blank");
  await page.goto(request.url);
  await expect(page.getByRole("dialog")).toContainText("Share");
});
