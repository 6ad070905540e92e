// Helpers that observe the 3D view.

/**
 * Waits until the canvas holds a full-quality frame and no other frame is scheduled.
 * @param {import("@playwright/test").Page} page
 */
export async function waitUntilIdle(page) {
  const waitForFrames = () =>
    page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  const canvas = page.locator("canvas.view3d.shown[data-settled]");
  do {
    await canvas.waitFor();
    await waitForFrames();
  } while ((await canvas.count()) === 0);
}

/**
 * Counts WebGL's draws from the next navigation on.
 * @param {import("@playwright/test").Page} page
 */
export function countDraws(page) {
  return page.addInitScript(() => {
    const [counter, gl] = /** @type {any[]} */ ([window, WebGL2RenderingContext.prototype]);
    counter.draws = 0;
    for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
      const draw = gl[name];
      gl[name] = function (/** @type {unknown[]} */ ...args) {
        counter.draws++;
        return draw.apply(this, args);
      };
    }
  });
}

/**
 * @param {import("@playwright/test").Page} page
 * @returns {Promise<number>}
 */
export function getDrawCount(page) {
  return page.evaluate(() => /** @type {any} */ (window).draws);
}
