import { expect, getLaunchOptions, test } from "../support/test.js";

/** The names of the WebAssembly files that `page` requests, without their hashes. */
function recordWasmRequests(page) {
  const names = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && names.push(request.url().match(/assets\/([a-z]+)/)[1]));
  return names;
}

/** Holds back the editing file. Returns the function that releases it. */
async function delayEditingFile(page) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("**/editing-*.wasm", (route) => promise.then(() => route.continue()));
  return resolve;
}

test.use({ reducedMotion: "reduce", launchOptions: getLaunchOptions({ webmcp: false }) });

test("the first screen needs one file, and an agent's edit loads the checks", async ({ page, alcove }) => {
  const wasmNames = recordWasmRequests(page);
  await page.goto(await alcove.importFlat());
  await alcove.call("place_furniture", { kind: "sofa", x_cm: 250, y_cm: 180 });
  await expect(page.getByText("Everything here fits.")).toBeVisible();

  await page.reload();
  wasmNames.length = 0;
  await page.locator("canvas[data-settled]").waitFor();
  await expect(page.getByText("Everything here fits.")).toBeVisible();
  expect(wasmNames.filter((name) => name !== "alcove")).toEqual([]);

  // The server's verdict is out of date after an edit, so only the page's own checks can show it again.
  await alcove.call("place_furniture", { kind: "plant", room: "living" });
  await expect.poll(() => wasmNames).toContain("editing");
  await expect(page.getByText("2 pieces")).toBeVisible();
  await expect(page.getByText("Everything here fits.")).toBeVisible();
});

test("a drag and a shortcut that precede the editing file take effect when it arrives", async ({ page, alcove }) => {
  const url = await alcove.importFlat();
  const countSofas = async () => Object.values((await alcove.document(url.split("/").pop())).items).filter((item) => item.kind === "sofa").length;
  const releaseFile = await delayEditingFile(page);
  await page.goto(url);
  await page.locator("canvas[data-settled]").waitFor();
  await page.locator(".product", { hasText: "Dune sofa, 3 seats" }).getByRole("button").first().hover();
  await page.mouse.down();
  await page.mouse.move(640, 430, { steps: 3 });
  await page.mouse.up();
  await page.keyboard.press("2");
  expect(await countSofas()).toBe(0);

  releaseFile();
  await expect.poll(countSofas).toBe(1);
  await expect(page.getByRole("button", { name: "Plan", exact: true })).toHaveAttribute("aria-pressed", "true");
});
