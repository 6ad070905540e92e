import { execFileSync, spawnSync } from "node:child_process";

import AxeBuilder from "@axe-core/playwright";

import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { expect, getLaunchOptions, test } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

/** The words of each page of a PDF, with their boxes in points. */
function listPageWords(path) {
  const pages = execFileSync("pdftotext", ["-bbox", path, "-"], { encoding: "utf8" }).split("<page ").slice(1);
  const pattern = /xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</g;
  return pages.map((page) => [...page.matchAll(pattern)].map((match) => ({ box: match.slice(1, 5).map(Number), text: match[5] })));
}

/** Poppler's boxes span the font's whole ascent and descent, so lines of one label touch by up to this many points. */
const OVERLAP_TOLERANCE_PT = 1;

function findOverlaps(words) {
  const measureOverlap = (a, b, axis) => Math.min(a.box[axis + 2], b.box[axis + 2]) - Math.max(a.box[axis], b.box[axis]);
  const overlaps = (a, b) => [0, 1].every((axis) => measureOverlap(a, b, axis) > OVERLAP_TOLERANCE_PT);
  return words.flatMap((word, index) => words.slice(index + 1).filter((other) => overlaps(word, other)).map((other) => [word.text, other.text]));
}

test("a wall is painted, another taken down, and the builder gets the drawings", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await press("Build");
  await press("Renovate");
  await press("Mark the home as it stands");
  await expect(page.getByText("Nothing has changed yet")).toBeVisible();

  await clickAt(page, [506, 100]);
  await page.keyboard.press("Delete");
  await expect(page.locator(".marks .demolished").first()).toBeVisible();
  await page.getByLabel("A note for the builder").fill("Keep the old <b>boards</b>");
  await page.keyboard.press("Enter");
  await clickAt(page, [300, 300]);
  await expect(page.locator(".marks .annotation")).toHaveText("Keep the old <b>boards</b>");
  await press("Every room");
  await expect(page.locator(".marks .wall-switch").first()).toBeAttached();

  await press("Paint and tile");
  await press("Plan");
  await page.getByLabel("Surface, or press one in the view").waitFor();
  await clickAt(page, [250, 4]);
  await page.getByRole("group", { name: "Paint" }).getByRole("button", { name: "Moss" }).click();
  await page.getByLabel("Surface, or press one in the view").selectOption("Doors and skirting");
  await page.getByRole("group", { name: "Skirting" }).getByRole("button", { name: "Ink", exact: true }).click();
  await waitUntilSaved(page);
  await press("How much to buy");
  await expect(page.getByRole("dialog")).toContainText(/of materials to buy.*Only what changed.*Door and skirting paint, Ink/);
  // The north wall of the merged room is 8.52 × 2.5 m.
  await expect(page.locator(".quantity-row", { hasText: "Wall paint, Moss" })).toContainText("21.3 m²");
  await press("Works");
  await expect(page.getByRole("dialog")).toContainText(/for materials alone.*Labour is not included/);
  await press("Rates");
  await page.getByLabel("Taking down a wall, per m²").fill("50,00");
  await page.keyboard.press("Enter");
  await waitUntilSaved(page);
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await press("Works");
  await expect(page.locator(".quantity-row", { hasText: "Take down" })).toContainText("× €50 =");
  await page.keyboard.press("Escape");

  await press("Export");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Drawings for a builder" }).click();
  const text = listPageWords(await (await download).path()).flat().map((word) => word.text).join(" ");
  for (const title of ["Existing plan", "Demolition plan", "Proposed plan", "Electrical plan", "Doors and windows", "Take down", "Moss"]) {
    expect(text).toContain(title);
  }
});

test("a note and a dimension are added by keyboard", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  const press = (name) => page.getByRole("button", { name, exact: true }).press("Enter");
  await press("Build");
  await press("Renovate");
  await page.getByLabel("A note for the builder").fill("Keep the boards");
  await page.keyboard.press("Enter");
  await press("Put it at what is selected");
  await expect(page.locator(".marks .annotation")).toHaveText("Keep the boards");
  await press("Add a dimension");
  await page.getByLabel("Or from").selectOption("west");
  await page.getByRole("combobox", { name: /^To/ }).selectOption("east");
  await press("Add this dimension");
  await expect.poll(async () => (await alcove.call("annotate_plan")).annotations.map(({ text }) => text)).toEqual(["500 cm", "Keep the boards"]);
});

test("no label of a furnished home's drawings overlaps another", async ({ alcove }, testInfo) => {
  const path = testInfo.outputPath("drawings.pdf");
  await alcove.importFlat();
  await alcove.call("apply_template", { template: "two-bedroom", furnished: true });
  await alcove.call("plan_electrical");
  await alcove.call("annotate_plan", { text: "Check the drain before the floor goes down", about: "bathroom" });
  await alcove.run("export", "--format", "drawings", "-o", path);
  const pages = listPageWords(path);
  expect(pages.flat().filter((word) => word.text === "Elevations").length).toBeGreaterThan(0);
  expect(pages.flatMap(findOverlaps)).toEqual([]);
});

test("the windows of one wall are set out in a chain", async ({ alcove }, testInfo) => {
  const path = testInfo.outputPath("drawings.pdf");
  await alcove.importFlat();
  await alcove.call("create_room", { name: "Gallery", width_cm: 900, depth_cm: 300 });
  for (const from_cm of [33, 210]) await alcove.call("add_opening", { kind: "window", room: "Gallery", wall: "north", width_cm: 100, from_cm });
  await alcove.run("export", "--format", "drawings", "-o", path);
  const sheets = listPageWords(path).map((words) => words.map((word) => word.text));
  const labels = sheets.find((words) => words.includes("W1"));
  // The second window is dimensioned from the first, and not from the corner.
  expect(["33", "77", "210"].map((label) => labels.includes(label))).toEqual([true, true, false]);
});

test("a long kitchen wall does not shrink the other elevations", async ({ alcove }, testInfo) => {
  const path = testInfo.outputPath("drawings.pdf");
  await alcove.importFlat();
  await alcove.call("create_room", { name: "Galley", purpose: "kitchen", width_cm: 1100, depth_cm: 300 });
  await alcove.run("export", "--format", "drawings", "-o", path);
  const captions = execFileSync("pdftotext", [path, "-"], { encoding: "utf8" }).match(/Elevations · 1:\d+/g);
  expect(captions).toEqual(["Elevations · 1:50", "Elevations · 1:50"]);
});

test("a strict reader finds nothing to repair in the DXF", async ({ alcove }, testInfo) => {
  const path = testInfo.outputPath("plan.dxf");
  await alcove.importFlat();
  await alcove.call("set_baseline");
  await alcove.call("edit_walls", { action: "merge_rooms", room: "living", with: "bedroom" });
  await alcove.run("export", "--format", "dxf", "-o", path);
  const { status, stdout, stderr } = spawnSync("ezdxf", ["audit", path], { encoding: "utf8" });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("No errors found.");
});
