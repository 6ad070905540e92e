import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import AxeBuilder from "@axe-core/playwright";
import validator from "gltf-validator";

import { openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** The length in mm of the longest horizontal run of dark pixels on a PDF's first page, as poppler renders it. */
function measureLongestWall(pdf) {
  const image = execFileSync("pdftoppm", ["-gray", "-r", "254", "-singlefile", "-"], { input: pdf, maxBuffer: 1 << 28 });
  const [header] = /^P5\s\d+\s\d+\s255\s/.exec(image.toString("latin1", 0, 40));
  let [longest, run] = [0, 0];
  for (const intensity of image.subarray(header.length)) {
    run = intensity < 90 ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest / 10;
}

test("a 4000 mm wall prints 80 mm long at 1:50, and names can be searched", async ({ alcove }) => {
  const { url } = await alcove.call("create_home", { name: "Łódź Кухня" });
  const home = url.split("/").pop();
  await alcove.call("create_room", { home, name: "Den", width_cm: 300, depth_cm: 250 });
  const { walls, corners } = await alcove.document(home);
  const sides = Object.values(walls).filter(({ start, end }) => corners[start].at[0] === corners[end].at[0]);
  const thickness = sides.reduce((sum, { left, right }) => sum + left + right, 0);
  await alcove.call("update_room", { home, room: "Den", width_cm: (4000 - thickness) / 10 });

  const fetchPdf = async (query) => Buffer.from(await (await fetch(`${url}/export/pdf${query}`)).arrayBuffer());
  const pdf = await fetchPdf("");
  expect(Math.abs(measureLongestWall(pdf) - 80)).toBeLessThanOrEqual(0.2);
  expect(Math.abs(measureLongestWall(await fetchPdf("?scale=100")) - 40)).toBeLessThanOrEqual(0.2);
  const text = execFileSync("pdftotext", ["-", "-"], { input: pdf }).toString();
  for (const expected of ["Łódź Кухня", "Den", "400 cm", "1:50 on A4"]) expect(text).toContain(expected);
});

test("Khronos's validator finds no error or warning in a furnished home's model", async ({ alcove }) => {
  const url = await alcove.importFlat();
  const { added } = await alcove.call("furnish_home", { home: "flat" });
  const { issues, info } = await validator.validateBytes(new Uint8Array(await (await fetch(`${url}/export/glb`)).arrayBuffer()));
  expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  expect(info.totalTriangleCount).toBeGreaterThan(added * 200);
});

test("the Export dialog prints on A4, states the scale, and offers other scales", async ({ alcove, page }) => {
  const { url } = await alcove.call("create_home", { name: "Flat", template: "two-bedroom" });
  await openPlan(page, url);
  await page.getByRole("button", { name: "Export" }).click();
  const summary = page.locator(".export-scale");
  const downloadPdfText = async () => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Plan to print" }).click()]);
    return execFileSync("pdftotext", [await file.path(), "-"]).toString();
  };
  await expect(summary).toHaveText("The plan prints at 1:75 on A4.");
  expect(await downloadPdfText()).toContain("1:75 on A4");

  await page.getByLabel("Scale").selectOption("1:50");
  await expect(summary).toContainText("does not fit on A4. Choose A3 paper");
  await page.getByLabel("Paper for the PDF").selectOption("A3");
  await expect(summary).toHaveText("The plan prints at 1:50 on A3.");
  expect(await downloadPdfText()).toContain("1:50 on A3");
});

test("the Export dialog downloads a room's files, and an agent's link gives the same", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await alcove.call("place_furniture", { home: "flat", product: "dune-sofa-3", room: "living" });
  await alcove.call("place_furniture", { home: "flat", kind: "bed", room: "bedroom" });
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByLabel("What").selectOption("Living");
  const downloadFile = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  };

  const list = await downloadFile("Shopping list");
  expect(list.name).toBe("flat-living-shopping-list.csv");
  expect(list.bytes.toString().trim().split("\n").slice(1)).toEqual([expect.stringContaining(",Sofa,Living,")]);
  const link = await alcove.call("get_export_link", { home: "flat", format: "csv", room: "living" });
  expect(Buffer.from(await (await fetch(link.url)).arrayBuffer())).toEqual(list.bytes);

  const { bytes } = await downloadFile("Design board");
  expect([bytes.toString("latin1", 1, 4), bytes.readUInt32BE(16), bytes.readUInt32BE(20)]).toEqual(["PNG", 1980, 1400]);
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
});
