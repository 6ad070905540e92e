// Times each step of a wall drag in the page: the move, the rooms derived again, and the update of the plan.
// It takes the path of a plan to import, and otherwise uses the three-bedroom template.
import { chromium } from "@playwright/test";

import { Alcove } from "../support/alcove.js";
import { getLaunchOptions } from "../support/browser.js";
import { toScreenPoint } from "../support/plan.js";

const STEPS = 300;
const WARM_UP_STEPS = 50;

/**
 * Drags the wall at pixel (`x`, `y`) back and forth, and returns each step's duration in ms.
 * @param {{x: number, y: number, steps: number}} start
 */
async function measureWallDrag({ x, y, steps }) {
  const surface = /** @type {Element} */ (document.querySelector("#surface"));
  /** @type {(type: string, offsetPx: number) => void} */
  const dispatchPointer = (type, offsetPx) => {
    surface.dispatchEvent(new PointerEvent(type, { clientX: x + offsetPx, clientY: y + offsetPx, pointerId: 1, pointerType: "mouse", altKey: true, bubbles: true }));
  };
  const getPlanMarkup = () => document.querySelector(".plan-view")?.innerHTML;
  const durations = [];
  dispatchPointer("pointerdown", 0);
  for (let step = 0; step < steps; step++) {
    const [before, startTime] = [getPlanMarkup(), performance.now()];
    dispatchPointer("pointermove", 5 + (step % 10) * 2);
    // The page's effects run as microtasks, which 20 awaits are enough to drain.
    for (let turn = 0; turn < 20; turn++) await null;
    const time = performance.now() - startTime;
    if (getPlanMarkup() !== before) durations.push(time);
  }
  dispatchPointer("pointercancel", 0);
  if (durations.length < steps / 2) throw new Error("The wall did not move.");
  return durations;
}

const alcove = await new Alcove().start();
const browser = await chromium.launch(getLaunchOptions());
try {
  const created = process.argv[2]
    ? await alcove.json("import", process.argv[2], "--home", "Flat")
    : await alcove.call("create_home", { name: "Flat", template: "three-bedroom" });
  const { walls, corners } = await alcove.document();
  /** @type {number[][][]} */
  const lines = Object.values(walls).map(({ start, end }) => [corners[start].at, corners[end].at]);
  const getLength = (/** @type {number[][]} */ [a, b]) => Math.hypot(b[0] - a[0], b[1] - a[1]);
  const [from, to] = lines.reduce((longest, line) => (getLength(line) > getLength(longest) ? line : longest));
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
  await page.goto(created.url);
  await page.locator(".studio.ready").waitFor();
  await page.locator(".top-bar").getByRole("button", { name: "Build" }).click();
  await page.waitForTimeout(3000);
  const start = await toScreenPoint(page, [0, 1].map((axis) => (from[axis] * 0.93 + to[axis] * 0.07) / 10));
  const durations = (await page.evaluate(measureWallDrag, { ...start, steps: WARM_UP_STEPS + STEPS })).slice(WARM_UP_STEPS).sort((a, b) => a - b);
  const [median, p95] = [0.5, 0.95].map((fraction) => durations[Math.floor(fraction * durations.length)].toFixed(1));
  console.log(`${lines.length} walls: ${median} ms a step at the median, ${p95} ms at p95`);
} finally {
  await browser.close();
  await alcove.dispose();
}
