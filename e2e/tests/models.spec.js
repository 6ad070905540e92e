import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import validator from "gltf-validator";

import { createPng, createTexturedGlb } from "../store/fixtures.js";
import { test } from "../store/sources-test.js";
import { openPlan } from "../support/plan.js";
import { expect } from "../support/test.js";
import { waitUntilIdle } from "../support/view.js";

const MAGENTA = [255, 0, 255];
const USDZ_CHECKER = fileURLToPath(new URL("../store/check_usdz.py", import.meta.url));

const download = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());

/** The findings of Pixar's validators on the USDZ file `bytes`, and its extent. */
function checkUsdz(alcove, bytes) {
  const path = join(alcove.data, "model.usdz");
  writeFileSync(path, bytes);
  return JSON.parse(execFileSync("python3", [USDZ_CHECKER, path]).toString());
}

async function listGlbIssues(bytes) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  return issues.messages.filter(({ severity }) => severity < 2);
}

/** The number of magenta pixels in a screenshot of the page. */
async function countMagentaPixels(page) {
  const bytes = [...(await page.screenshot())];
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return data.filter((red, index) => index % 4 === 0 && Math.min(red, data[index + 2]) > data[index + 1] + 80).length;
  }, bytes);
}

test("a user's model loads only once it is in view, and keeps its texture there", async ({ page, alcove }) => {
  const url = await alcove.importFlat();
  await alcove.call("place_furniture", { kind: "pouf", name: "Cube", width_cm: 90, depth_cm: 90, height_cm: 90, room: "living", anchor: { centered: true } });
  const modelRequests = [];
  page.on("request", (request) => request.url().includes("/files/") && modelRequests.push(request.url()));
  await openPlan(page, url);
  await page.getByRole("tab", { name: "Rooms" }).click();
  await page.getByRole("button", { name: /^Cube/ }).click();
  await page.getByLabel("Use my GLB model").setInputFiles({ name: "cube.glb", mimeType: "model/gltf-binary", buffer: createTexturedGlb(MAGENTA) });
  await expect(page.getByRole("button", { name: "Plain design" })).toBeVisible();
  await page.keyboard.press("Escape");
  expect(modelRequests).toEqual([]);
  await page.getByRole("button", { name: "3D", exact: true }).click();
  await expect.poll(() => modelRequests.length).toBe(1);
  await waitUntilIdle(page);
  await expect.poll(() => countMagentaPixels(page)).toBeGreaterThan(500);
});

test("independent validators accept the GLB and the USDZ of a home with a user's model and picture", async ({ alcove }) => {
  const url = await alcove.importFlat();
  await alcove.call("arrange_room", { room: "bedroom" });
  await alcove.call("place_furniture", { kind: "pouf", name: "Cube", room: "living" });
  await alcove.call("set_appearance", { item: "Cube", file: createTexturedGlb(MAGENTA).toString("base64") });
  await alcove.call("set_appearance", { room: "living", wall: "north", file: createPng().toString("base64") });
  expect(await listGlbIssues(await download(`${url}/export/glb`))).toEqual([]);
  const path = join(alcove.data, "flat.usdz");
  await alcove.run("export", "--format", "usdz", "--home", "flat", "--output", path);
  expect(JSON.parse(execFileSync("python3", [USDZ_CHECKER, path]).toString()).findings).toEqual([]);
});

test("a phone's link gives a valid model of the product at its true size", async ({ browser, alcove, shop }) => {
  const url = await alcove.importFlat();
  shop.files["/alder.glb"] = { body: createTexturedGlb(MAGENTA) };
  const { id } = await alcove.call("add_product", { url: `${shop.url}/alder` });
  await alcove.call("correct_product", { product: id, model_url: `${shop.url}/alder.glb` });
  const getLink = async (userAgent) => {
    const page = await browser.newPage({ userAgent });
    await page.route("**/api/shop/picture*", (route) => route.abort());
    await openPlan(page, url);
    await page.getByLabel("Search furniture").fill("Alder");
    await page.getByRole("button", { name: "About Alder armchair" }).click();
    const href = await page.getByRole("link", { name: "See it in your room" }).getAttribute("href");
    await page.close();
    return new URL(href, url);
  };
  expect(checkUsdz(alcove, await download(await getLink("Mozilla/5.0 (iPhone)")))).toEqual({ findings: [], extent_cm: [78, 85, 82] });
  const glb = await download((await getLink("Mozilla/5.0 (Linux; Android 15)")).searchParams.get("file"));
  expect(await listGlbIssues(glb)).toEqual([]);
  const { accessors, images } = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)).toString());
  const { min, max } = accessors.find((accessor) => accessor.min);
  expect(max.map((high, axis) => Math.round((high - min[axis]) * 100))).toEqual([78, 85, 82]);
  expect(images).toHaveLength(1);
});
