// Measures edit latency over MCP, memory, throughput, the cost of a long history, and latency under background load.
// An argument selects the benchmarks whose name contains it.
import { once } from "node:events";
import { closeSync, fsyncSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";

import { Alcove } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { sendRequest, UPGRADE_HEADERS } from "../support/wire.js";
import { buildLargeDocument, buildMoveInput, writeFlatsDocument, writeProductsCsv, readMemoryMb, computePercentile, assertOk, measureDurations } from "./homes.js";

/** @param {number[]} durations */
const summarizeDurations = (durations) => ({ p50: computePercentile(durations, 0.5), p95: computePercentile(durations, 0.95), p99: computePercentile(durations, 0.99) });

/** @type {Record<string, (alcove: Alcove) => Promise<object>>} */
const benchmarks = {
  async edit(alcove) {
    const file = openSync(join(alcove.data, "sync"), "w");
    /** @type {Record<string, unknown>} */
    const results = { diskSync: summarizeDurations(await measureDurations(500, () => (writeSync(file, Buffer.alloc(4096)), fsyncSync(file)))) };
    closeSync(file);
    const agent = await alcove.agent("Bench");
    for (const copyCount of [1, 10]) {
      const { home } = await alcove.json("import", await writeFlatsDocument(alcove, copyCount));
      const durations = await measureDurations(600, async (index) => assertOk(await agent("move_furniture", { home, ...buildMoveInput(index) })));
      results[`${60 * copyCount} items`] = summarizeDurations(durations.slice(100));
    }
    return results;
  },

  async memory(alcove) {
    const page = await fetch(alcove.url);
    for (const asset of ["alcove_bg.wasm", "alcove.js"]) await (await fetch(`${alcove.url}/assets/${asset}`)).arrayBuffer();
    const tab = await Tab.open(alcove.url, page.url.split("/").at(-1) ?? "");
    await measureDurations(200, async (index) => assertOk(await tab.call("move_furniture", buildMoveInput(index))));
    // The rest is the executable's own pages, which are shared between processes and can be reclaimed.
    return { megabytes: readMemoryMb(alcove), anonymousMegabytes: readMemoryMb(alcove, "RssAnon") };
  },

  // Each of 200 tabs makes five calls a second, whether or not the last was answered. Three in ten are edits.
  async load(alcove) {
    const { home: original } = await alcove.json("import", await writeFlatsDocument(alcove, 1));
    const first = await Tab.open(alcove.url, original);
    /** @type {Tab[]} */
    const tabs = [];
    while (tabs.length < 200) tabs.push(await Tab.open(alcove.url, (await first.call("create_home", { name: "Copy", copy_of: original })).home));
    /** @type {[string, object][]} */
    const reads = [
      ["get_scene_summary", {}],
      ["get_room_details", { room: "living" }],
      ["find_objects", { kind: "chair" }],
      ["measure", { from: "sofa-1", to: "east" }],
      ["get_conflicts", { room: "bedroom" }],
      ["search_catalog", { category: "sofa", room: "living", fits_wall: "any" }],
      ["get_history", {}],
    ];
    const [callCount, startTime] = [20_000, performance.now()];
    const latencies = [];
    for (let sent = 0; sent < callCount; await sleep(1)) {
      for (; sent < Math.min(callCount, performance.now() - startTime); sent++) {
        const [scheduledTime, round] = [startTime + sent, Math.floor(sent / 200)];
        const [tool, input] = reads[(sent + round) % 10] ?? ["move_furniture", buildMoveInput(round)];
        latencies.push(tabs[sent % 200].call(tool, input).then((result) => (assertOk(result), performance.now() - scheduledTime)));
      }
    }
    const durations = await Promise.all(latencies);
    return { callsASecond: Math.round(callCount / ((performance.now() - startTime) / 1000)), ...summarizeDurations(durations), megabytes: readMemoryMb(alcove) };
  },

  async history(alcove) {
    const { home } = await alcove.json("import", await writeFlatsDocument(alcove, 1));
    const measureLatencies = async () => {
      const openDurations = await measureDurations(1, async () => (await fetch(`${alcove.url}/h/${home}`)).text());
      const tab = await Tab.open(alcove.url, home);
      const edit = summarizeDurations(await measureDurations(300, async (index) => assertOk(await tab.call("move_furniture", buildMoveInput(index)))));
      const undo = summarizeDurations(await measureDurations(100, async () => assertOk(await tab.call("undo", {}))));
      return { open: computePercentile(openDurations, 0.5), edit, undo };
    };
    const restartServer = async () => (await alcove.stop("SIGTERM"), alcove.start());
    const baseline = await restartServer().then(measureLatencies);
    const tab = await Tab.open(alcove.url, home);
    await measureDurations(500, () => Promise.all(Array.from({ length: 200 }, async (_, n) => assertOk(await tab.call("update_home", { latitude: n % 2 })))));
    return { fresh: baseline, "100,000 receipts": await restartServer().then(measureLatencies) };
  },

  // Slow work is repeated for ten seconds on a home of ten flats. Meanwhile one tab reads that home, one edits it and one
  // edits another, each 20 times a second. A second argument selects the slow work whose name contains it.
  async neighbours(alcove) {
    const [busyHome, otherHome] = [(await alcove.json("import", await writeFlatsDocument(alcove, 10))).home, (await alcove.json("import", await writeFlatsDocument(alcove, 1))).home];
    const worker = await Tab.open(alcove.url, busyHome);
    const picture = Buffer.from(await (await fetch(`${alcove.url}/h/${otherHome}/export/png`)).arrayBuffer());
    const [large, backup] = ["large.json", "backup.db"].map((name) => join(alcove.data, name));
    const products = writeProductsCsv(alcove, 50_000);
    writeFileSync(large, JSON.stringify(buildLargeDocument(1)));
    /** @param {string} path @param {Buffer} [body] */
    const assertRequestSucceeds = async (path, body) => assertOk({ ok: (await sendRequest(alcove, `/h/${busyHome}/${path}`, { body })).status === 200, path });
    /** @type {Record<string, [concurrency: number, task: (index: number) => Promise<unknown>]>} */
    const backgroundLoads = {
      nothing: [1, () => sleep(100)],
      "a tab that has stopped reading": [1, async (index) => {
        if (index % 40 === 0) await sendRequest(alcove, `/h/${busyHome}/live`, { headers: UPGRADE_HEADERS });
        // Each of these sends every tab the whole layout, which soon fills a socket.
        assertOk(await worker.call(...(/** @type {[string, object]} */ (index % 2 ? ["delete_variant", { variant: "A" }] : ["save_variant", { name: "A" }]))));
        await sleep(100);
      }],
      "4 pictures being read": [4, () => assertRequestSucceeds("import", picture)],
      "8 exports": [8, (index) => assertRequestSucceeds(`export/${["board", "pdf", "glb", "png"][index % 4]}`)],
      "importing a home at the limits": [1, () => alcove.json("import", large)],
      "importing 50,000 products": [1, async () => assertOk({ ok: (await alcove.run("catalog", "import", products, "--currency", "EUR")).code === 0 })],
      "a backup": [1, async () => (assertOk({ ok: (await alcove.run("backup", backup)).code === 0 }), rmSync(backup))],
      furnish_home: [1, async (seed) => assertOk(await worker.call("furnish_home", { seed }))],
    };
    /** @type {Record<string, object>} */
    const results = {};
    for (const [name, [concurrency, task]] of Object.entries(backgroundLoads).filter(([name]) => name.includes(process.argv[3] ?? ""))) {
      let [startedCount, isStopped] = [0, false];
      const workers = Array.from({ length: concurrency }, async () => {
        while (!isStopped) await task(startedCount++);
      });
      const probes = new Worker(new URL("latency-probes.js", import.meta.url), { workerData: { url: alcove.url, busyHome, otherHome, syncPath: join(alcove.data, "sync") } });
      [results[name]] = await once(probes, "message");
      isStopped = true;
      await Promise.all([...workers, probes.terminate()]);
    }
    return results;
  },
};

for (const [name, runBenchmark] of Object.entries(benchmarks).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const alcove = await new Alcove().start();
  try {
    console.log(name, JSON.stringify(await runBenchmark(alcove)));
  } finally {
    await alcove.dispose();
  }
}
