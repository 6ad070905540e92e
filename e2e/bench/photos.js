// Measures photographs of the furnished two-bedroom template through the server. Prints one line of JSON.
// The 4K photograph is cancelled once `FRACTION` of it is traced: `node bench/photos.js [FRACTION]`. The default is 1.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

import { Alcove } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { assertOk, computePercentile, measureDurations, readMemoryMb } from "./homes.js";

const EDIT_INTERVAL_MS = 50;
const MS_PER_CLOCK_TICK = 10;
const maxFraction = Number(process.argv[2] ?? 1);
const alcove = await new Alcove().start();

/** The server's CPU time so far, from Linux's `/proc`. */
function readCpuMs() {
  const fields = readFileSync(`/proc/${alcove.server?.pid}/stat`, "utf8").split(" ");
  return (Number(fields[13]) + Number(fields[14])) * MS_PER_CLOCK_TICK;
}

/** Returns a function that gives the wall-clock and CPU time since this call. */
function startTimer() {
  const [startTime, startCpuMs] = [performance.now(), readCpuMs()];
  return () => ({ ms: Math.round(performance.now() - startTime), cpuMs: readCpuMs() - startCpuMs });
}

/**
 * Photographs the living room as the page does, and cancels once `shouldCancel` accepts an event. Returns the timings.
 * @param {string} home
 * @param {object} input
 * @param {(event: any) => boolean} shouldCancel
 */
async function streamPhoto(home, input, shouldCancel) {
  const [readTimer, headers] = [startTimer(), { "content-type": "application/json", origin: alcove.url }];
  const body = JSON.stringify({ input: { room: "living", ...input } });
  const response = await fetch(`${alcove.url}/h/${home}/photos`, { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
  const stream = Readable.fromWeb(/** @type {any} */ (response.body));
  let firstPicture;
  for await (const line of createInterface(stream)) {
    const event = JSON.parse(line);
    if (event.ok === false) throw new Error(line);
    if (event.picture) firstPicture ??= readTimer();
    if (shouldCancel(event)) break;
  }
  stream.destroy();
  return { firstPicture, total: readTimer() };
}

try {
  const createHome = async (/** @type {string} */ name) => (await alcove.call("create_home", { name, template: "two-bedroom" })).home;
  const [home, otherHome] = [await createHome("Photographed"), await createHome("Edited")];
  const editor = await Tab.open(alcove.url, otherHome);
  const draft = (await streamPhoto(home, { quality: "draft" }, () => false)).total;
  const { firstPicture } = await streamPhoto(home, { quality: "standard" }, (event) => "picture" in event);
  const readTimer = startTimer();
  await sleep(2000);
  const cpuMsAfterCancel = readTimer().cpuMs;

  let isRendering = true;
  const rendering = streamPhoto(home, { quality: "standard", width: 3840 }, (event) => event.progress > maxFraction).finally(() => (isRendering = false));
  const durations = [];
  for (let index = 0; isRendering; index++, await sleep(EDIT_INTERVAL_MS)) {
    const input = { item: "coffee-table-1", dx_cm: index % 2 ? -1 : 1 };
    durations.push(...(await measureDurations(1, () => editor.call("move_furniture", input).then(assertOk))));
  }
  const at4k = { ...(await rendering), peakMegabytes: readMemoryMb(alcove, "VmHWM"), otherEditP99Ms: computePercentile(durations, 0.99) };
  console.log(JSON.stringify({ draft, firstPicture, cpuMsAfterCancel, at4k }));
} finally {
  await alcove.dispose();
}
