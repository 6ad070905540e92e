// Pointer helpers for the plan view. Positions are `[x, y]` in the plan's centimetres.
import { expect } from "@playwright/test";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Opens a home on its plan, and waits until the page is hydrated.
 * @param {Page} page
 * @param {string} url
 */
export async function openPlan(page, url) {
  await page.goto(url);
  await page.locator(".studio.ready").waitFor();
  await page.getByRole("button", { name: "Plan", exact: true }).click();
}

/**
 * The screen pixel of a plan position.
 * @param {Page} page
 * @param {number[]} position
 * @returns {Promise<{x: number, y: number}>}
 */
export function toScreenPoint(page, position) {
  return page.locator(".plan-view").evaluate((svg, [x, y]) => {
    const point = new DOMPoint(x * 10, y * 10).matrixTransform(/** @type {SVGSVGElement} */ (svg).getScreenCTM() ?? undefined);
    return { x: point.x, y: point.y };
  }, position);
}

/**
 * Presses on `from`, a position or an element, and moves to `to` without releasing.
 * @param {Page} page
 * @param {number[] | import("@playwright/test").Locator} from
 * @param {number[]} to
 */
export async function beginDrag(page, from, to, steps = 6) {
  if (Array.isArray(from)) await toScreenPoint(page, from).then(({ x, y }) => page.mouse.move(x, y));
  else await from.hover();
  await page.mouse.down();
  const { x, y } = await toScreenPoint(page, to);
  await page.mouse.move(x, y, { steps });
}

/** @type {typeof beginDrag} */
export async function dragTo(page, from, to, steps = 6) {
  await beginDrag(page, from, to, steps);
  await page.mouse.up();
  await waitUntilSaved(page);
}

/**
 * @param {Page} page
 * @param {number[]} position
 */
export async function clickAt(page, position) {
  const { x, y } = await toScreenPoint(page, position);
  await page.mouse.click(x, y);
}

/**
 * Waits until every edit so far is on disk.
 * @param {Page} page
 */
export function waitUntilSaved(page) {
  return expect(page.locator(".saved")).toHaveText("Saved");
}
