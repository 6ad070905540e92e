// The server is killed in the middle of each kind of edit, and of a photograph.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { Alcove } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { expect, test } from "../support/test.js";

/** A sample call of every tool, so that a new one is covered by itself. */
const SAMPLE_CALLS = JSON.parse(readFileSync(new URL("../../tools/tests/tools/calls.json", import.meta.url), "utf8"));
/** A preview is a tab's, and does not outlive the server. The others need it, or act outside the home. */
const SKIPPED_TOOLS = ["confirm_preview", "swap_products", "propose_changes", "create_home", "import_floor_plan"];

test("a kill during any edit leaves the home before it or after it, and a retry applies it once", async ({ stopped: alcove }) => {
  test.setTimeout(900_000);
  const reference = new Alcove();
  try {
    await Promise.all([alcove.importFlat(), reference.importFlat()]);
    const referenceTab = await Tab.open((await reference.start()).url, "flat");
    const { tools } = await reference.json("tools");
    const isEdit = (tool) => tools.some(({ name, inputSchema }) => name === tool && inputSchema.properties?.call_id);
    let tab = await Tab.open((await alcove.start()).url, "flat");
    let [before, editCount] = [tab.snapshot.home, 0];
    for (const [index, [tool, sample]] of SAMPLE_CALLS.entries()) {
      if (!isEdit(tool) || SKIPPED_TOOLS.includes(tool)) continue;
      const input = { ...sample, preview: undefined, call_id: `sample ${index}` };
      const start = performance.now();
      if (!(await referenceTab.call(tool, input)).receipt) continue;
      const duration = performance.now() - start;
      const observer = await Tab.open(reference.url, "flat");
      const after = observer.snapshot.home;
      observer.socket.close();

      const pendingCall = tab.call(tool, input);
      // From a third of the call's duration to just past its end.
      await sleep(duration * [0.3, 0.7, 0.9, 1.1][editCount++ % 4]);
      await alcove.stop("SIGKILL");
      const isAcknowledged = (await pendingCall) !== undefined;
      tab = await Tab.open((await alcove.start()).url, "flat");
      expect(isAcknowledged ? [after] : [before, after], tool).toContainEqual(tab.snapshot.home);
      expect(await tab.call(tool, input), tool).toMatchObject({ ok: true, revision: observer.snapshot.revision });
      before = after;
    }
    expect(editCount).toBeGreaterThan(35);
    expect(await alcove.document()).toEqual(await reference.document());
  } finally {
    await reference.dispose();
  }
});

test("a kill during a photograph keeps the finished ones and no part of it", async ({ stopped: alcove }) => {
  await alcove.importFlat();
  const tab = await Tab.open((await alcove.start()).url, "flat");
  const { url } = await tab.call("render_view", { room: "living", width: 96 });
  const download = async () => Buffer.from(await (await fetch(url)).arrayBuffer());
  const [picture, { photos }] = [await download(), await tab.call("get_photos", {})];
  const pendingCall = tab.call("render_view", { room: "bedroom", width: 1280 });
  await sleep(500);
  await alcove.stop("SIGKILL");
  expect(await pendingCall).toBeUndefined();
  await alcove.start();
  expect((await alcove.call("get_photos")).photos).toEqual(photos);
  expect((await download()).equals(picture)).toBe(true);
});
