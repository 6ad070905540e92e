import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

test("a rotated or widened sofa stays in its room, and its gaps are true", async ({ alcove, page }) => {
  const url = await alcove.importFlat();
  const sofa = { kind: "sofa", width_cm: 240, depth_cm: 92, x_cm: 380, y_cm: 46 };
  await alcove.json("call", "place_furniture", JSON.stringify(sofa), "--home", "flat");
  await openPlan(page, url);
  const getPosition = async () => (await waitUntilSaved(page), (await alcove.document()).items["sofa-1"].at);
  const getField = (label) => page.getByLabel(label, { exact: true });
  const enterValue = async (label, text) => {
    await getField(label).fill(text);
    await page.keyboard.press("Enter");
  };

  await clickAt(page, [380, 46]);
  await page.keyboard.press("r");
  await expect.poll(getPosition).toEqual([3800, 1200]);
  await enterValue("Width", "280");
  await expect.poll(getPosition).toEqual([3800, 1400]);
  await enterValue("Turned", "0");
  await expect.poll(getPosition).toEqual([3600, 1400]);

  await enterValue("Down", "20");
  await expect(getField("Back · Wall")).toHaveValue(/^-26/);
  await enterValue("Back · Wall", "50");
  await expect.poll(getPosition).toEqual([3600, 960]);
});
