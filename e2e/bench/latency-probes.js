// Makes 20 calls a second of each kind, and posts their p99 latencies. It runs as a worker thread, since on the load
// generator's event loop it would also time that thread's downloads and garbage collection.
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";

import { Tab } from "../support/tab.js";
import { assertOk, buildMoveInput, computePercentile, measureDurations } from "./homes.js";

const CALL_COUNT = 200;
const INTERVAL_MS = 50;

const { url, busyHome, otherHome, syncPath } = workerData;
const [reader, editor, otherEditor] = await Promise.all([busyHome, busyHome, otherHome].map((home) => Tab.open(url, home)));
const file = await open(syncPath, "w");
/** @type {Record<string, (index: number) => Promise<unknown>>} */
const probes = {
  "another home's edit": (index) => otherEditor.call("move_furniture", buildMoveInput(index)).then(assertOk),
  "a read": () => reader.call("get_room_details", { room: "living" }).then(assertOk),
  "an edit": (index) => editor.call("update_home", { latitude: index % 2 }).then(assertOk),
  "the disk's own sync": () => file.write(Buffer.alloc(4096), 0, 4096, 0).then(() => file.sync()),
};
/** @type {Promise<number[]>[][]} */
const latencies = Object.values(probes).map(() => []);
for (let index = 0; index < CALL_COUNT; index++, await sleep(INTERVAL_MS)) {
  Object.values(probes).forEach((probe, probeIndex) => latencies[probeIndex].push(measureDurations(1, () => probe(index))));
}
const p99 = await Promise.all(latencies.map(async (durations) => computePercentile((await Promise.all(durations)).flat(), 0.99)));
await file.close();
parentPort?.postMessage(Object.fromEntries(Object.keys(probes).map((probe, probeIndex) => [probe, p99[probeIndex]])));
