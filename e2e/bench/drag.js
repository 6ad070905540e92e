// Times each step of a drag on the furnished example: snapping, gaps, conflicts and the update of the page's elements.
import { chromium } from "@playwright/test";

import { Alcove } from "../support/alcove.js";
import { getLaunchOptions } from "../support/browser.js";

const STEPS = 600;
const WARM_UP_STEPS = 100;

/**
 * Drags the selected item in circles, and returns each step's duration in ms.
 * @param {number} steps
 */
async function measureDrag(steps) {
  const surface = /** @type {Element} */ (document.querySelector("#surface"));
  const handles = [...document.querySelectorAll("[data-handle^=side-]")].map((handle) => handle.getBoundingClientRect());
  const x = handles.reduce((sum, box) => sum + box.x + box.width / 2, 0) / handles.length;
  const y = handles.reduce((sum, box) => sum + box.y + box.height / 2, 0) / handles.length;
  /** @type {(type: string, radius: number, turn: number) => void} */
  const dispatchPointer = (type, radius, turn) => {
    const [clientX, clientY] = [x + radius * Math.cos(turn), y + radius * Math.sin(turn)];
    surface.dispatchEvent(new PointerEvent(type, { clientX, clientY, pointerId: 1, pointerType: "mouse", bubbles: true }));
  };
  const durations = [];
  const distinctFrames = new Set();
  dispatchPointer("pointerdown", 0, 0);
  for (let step = 0; step < steps; step++) {
    const startTime = performance.now();
    dispatchPointer("pointermove", 20 + (step % 100), step / 10);
    // The page's effects run as microtasks, which 20 awaits are enough to drain.
    for (let turn = 0; turn < 20; turn++) await null;
    durations.push(performance.now() - startTime);
    distinctFrames.add(surface.querySelector(".feedback")?.innerHTML);
  }
  if (distinctFrames.size < steps / 2) throw new Error(`Only ${distinctFrames.size} of ${steps} steps redrew the gaps in time.`);
  if (!surface.classList.contains("holding")) throw new Error("The drag did not start.");
  dispatchPointer("pointercancel", 0, 0);
  return durations;
}

const alcove = await new Alcove().start();
const browser = await chromium.launch(getLaunchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
  await page.goto(alcove.url);
  await page.locator("canvas[data-settled]").waitFor({ timeout: 120_000 });
  const { items } = await alcove.json("export", "--format", "alcove");
  for (const view of ["dollhouse", "plan"]) {
    await alcove.call("set_view", { view });
    await alcove.call("focus_object", { object: Object.keys(items).find((id) => items[id].kind === "sofa") });
    await page.waitForTimeout(5000);
    const durations = (await page.evaluate(measureDrag, WARM_UP_STEPS + STEPS)).slice(WARM_UP_STEPS).sort((a, b) => a - b);
    const [median, p95] = [0.5, 0.95].map((fraction) => durations[Math.floor(fraction * STEPS)].toFixed(1));
    console.log(`${view}, ${Object.keys(items).length} pieces: ${median} ms a step at the median, ${p95} ms at p95`);
  }
} finally {
  await browser.close();
  await alcove.dispose();
}
