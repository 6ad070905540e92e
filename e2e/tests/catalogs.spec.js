import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { test } from "../store/test.js";
import { openPlan } from "../support/plan.js";
import { expect } from "../support/test.js";

const getButton = (within, name) => within.getByRole("button", { name, exact: true });
const listProducts = async (alcove) => (await alcove.json("catalog", "list", "--json")).filter((product) => product.store !== "alcove");
const createExport = (title) => `Handle,Title,Variant Price\n${title.toLowerCase()},${title},100.00\n`;

test("a sync waits for Retry-After, shows the wait, and resumes at its cursor", async ({ page, alcove, store }) => {
  await alcove.run("catalog", "connect", store.url);
  const requestCount = store.requests.length;
  store.products.pop();
  store.faults = [{ operation: "MoreVariants", disconnects: true }];
  store.rateLimit = { requests: requestCount + 3, seconds: 11 };
  await openPlan(page, `${alcove.url}/h/flat`);
  await getButton(page, "Stores and files").click();
  const firstRequestIndex = store.requests.length;
  await getButton(page, "Sync Harbour Home").click();
  await expect(page.getByText(/Waiting \d+ s, as the store asks/)).toBeVisible();
  await expect(page.getByText("Harbour Home has 69 products")).toBeVisible({ timeout: 20_000 });
  expect(store.requests.length - firstRequestIndex, "only the dropped and the limited request are repeated").toBe(requestCount + 2);
});

test("an import asks for the currency, keeps another shop's file, and a removal can be undone", async ({ page, alcove }) => {
  const path = join(alcove.data, "products_export.csv");
  writeFileSync(path, createExport("Bench"));
  expect(await alcove.run("catalog", "import", path)).toMatchObject({ code: 1, stderr: expect.stringContaining("--currency") });
  await alcove.run("catalog", "import", path, "--currency", "GBP");

  await openPlan(page, `${alcove.url}/h/flat`);
  await getButton(page, "Stores and files").click();
  await page.getByLabel("Choose a file").setInputFiles({ name: "products_export.csv", mimeType: "text/csv", buffer: Buffer.from(createExport("Stool")) });
  await expect(page.getByText("Which currency are the prices in products_export.csv in?")).toBeVisible();
  await page.getByLabel("Currency of its prices").fill("sek");
  await getButton(page, "Import with this currency").click();
  await expect(page.getByText("products_export (2) has 1 product")).toBeVisible();
  const products = await listProducts(alcove);
  expect(products).toMatchObject([{ title: "Bench", currency: "GBP" }, { title: "Stool", currency: "SEK" }]);

  await getButton(page, "Remove products_export (2)").click();
  await expect(page.getByText("Removed, 1 product")).toBeVisible();
  expect(await listProducts(alcove)).toHaveLength(1);
  await getButton(page, "Restore").click();
  await expect.poll(() => listProducts(alcove)).toEqual(products);
});

test("a pasted price with an ambiguous currency is asked about, and can be corrected", async ({ page, alcove }) => {
  await openPlan(page, `${alcove.url}/h/flat`);
  await getButton(page, "Paste a product").click();
  await page.getByLabel("Its name, price").fill("Malmö sofa\n7 995 kr\nW200 x D90 x H80 cm");
  await getButton(page, "Read it").click();
  const dialog = page.getByRole("dialog", { name: "Malmö sofa" });
  await expect(dialog).toContainText("Which currency is this price in?");
  await dialog.getByLabel("Currency").fill("sek");
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("7995 SEK");
  await dialog.getByLabel("Price", { exact: true }).fill("6 495");
  await page.keyboard.press("Enter");
  await expect.poll(() => listProducts(alcove)).toMatchObject([{ price: "6495", currency: "SEK" }]);
});
