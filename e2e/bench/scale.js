// Times the work whose cost could grow faster than its input: a long batch, a whole home's cart, a crowded room, and a
// command beside a large catalog. An argument selects the benchmarks whose name contains it. It needs Linux and GNU time.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { Alcove } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { assertOk, buildLargeDocument, computePercentile, createCpuClock, writeFlatsDocument, writeProductsCsv } from "./homes.js";

const CATALOG_PRODUCT_COUNT = 50_000;
const CROWDED_KINDS = ["chair", "plant", "side_table", "shelf", "armchair", "floor_lamp", "stool", "chest"];

/** Imports `document`, and returns a tab on it. @param {Alcove} alcove @param {object} document */
async function openDocument(alcove, document) {
  const path = join(alcove.data, "document.json");
  writeFileSync(path, JSON.stringify(document));
  return Tab.open(alcove.url, (await alcove.json("import", path)).home);
}

/** @param {Alcove} alcove @param {Tab} tab @param {string} label @param {string} tool @param {object} input */
async function printCallTime(alcove, tab, label, tool, input) {
  const readCpuMs = createCpuClock(alcove);
  const [startCpuMs, startTime] = [readCpuMs(), performance.now()];
  assertOk(await tab.call(tool, input));
  console.log(`${tool}, ${label}: ${(performance.now() - startTime).toFixed(0)} ms, ${(readCpuMs() - startCpuMs).toFixed(0)} ms of CPU`);
}

/** Prints the median time and the peak memory of a command. @param {Alcove} alcove @param {string} label @param {string[]} args */
async function printCommandTime(alcove, label, args, runCount = 5) {
  alcove.commandPrefix = ["time", "--format", "%M"];
  const durations = [];
  let peakMb = 0;
  while (durations.length < runCount) {
    const startTime = performance.now();
    const { code, stdout, stderr } = await alcove.run(...args);
    durations.push(performance.now() - startTime);
    assertOk({ ok: code === 0, stdout, stderr });
    peakMb = Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024);
  }
  console.log(`${args.slice(0, 2).join(" ")}, ${label}: ${computePercentile(durations, 0.5).toFixed(0)} ms, ${peakMb} MB`);
}

/** @type {Record<string, (alcove: Alcove) => Promise<void>>} */
const benchmarks = {
  async batch(alcove) {
    await alcove.start();
    const tab = await openDocument(alcove, buildLargeDocument(1));
    const calls = Array.from({ length: 500 }, (_, index) => ({ tool: "move_furniture", input: { item: `chair-${10 * index + 1}`, dx_cm: 1 } }));
    await printCallTime(alcove, tab, "500 moves in a home at the limits", "batch", { calls });
    await printCallTime(alcove, tab, "of that batch", "undo", {});
    await printCallTime(alcove, tab, "in that home", calls[0].tool, calls[0].input);
  },

  // There is one product for each ten items, so the cart's lines grow with the home.
  async cart(alcove) {
    await alcove.start();
    for (const fraction of [0.1, 1]) {
      const document = { ...buildLargeDocument(fraction), cart: {} };
      const items = Object.values(document.items);
      items.forEach((item, index) => (item.product = { id: `shop/chair-${Math.floor(index / 10)}`, store: "shop", variant: "oak", price: { thousandths: 90_000, currency: "EUR" } }));
      await printCallTime(alcove, await openDocument(alcove, document), `${items.length} items`, "update_cart", { room: "all" });
    }
  },

  // The items fill a living room of 7 by 7 m on a grid.
  async crowded(alcove) {
    await alcove.start();
    const { home } = await alcove.call("create_home", { name: "Crowded" });
    const tab = await Tab.open(alcove.url, home);
    assertOk(await tab.call("replace_floor_plan", { outline: { unit: "cm", rooms: [{ name: "Living", polygon: [[0, 0], [700, 0], [700, 700], [0, 700]] }] } }));
    assertOk(await tab.call("add_opening", { kind: "door", room: "Living", wall: "west" }));
    assertOk(await tab.call("add_opening", { kind: "window", room: "Living", wall: "south" }));
    for (const kind of CROWDED_KINDS) assertOk(await tab.call("place_furniture", { kind, x_cm: 350, y_cm: 350 }));
    const source = await alcove.document(home);
    const samples = CROWDED_KINDS.map((kind) => Object.values(source.items).find((item) => item.kind === kind));
    for (const [label, kindCount] of Object.entries({ chairs: 1, "mixed items": samples.length })) {
      for (const itemCount of [10, 30, 100, 300]) {
        const columnCount = Math.ceil(Math.sqrt(itemCount));
        const getCoordinate = (/** @type {number} */ cell) => Math.round(((cell + 0.5) * 7000) / columnCount);
        const items = Array.from({ length: itemCount }, (_, index) => {
          const at = [getCoordinate(index % columnCount), getCoordinate(Math.floor(index / columnCount))];
          return [`item-${index + 1}`, { ...samples[index % kindCount], at, host: undefined, bottom: 0 }];
        });
        const crowdedTab = await openDocument(alcove, { ...source, items: Object.fromEntries(items) });
        await printCallTime(alcove, crowdedTab, `${itemCount} ${label}`, "preview_layouts", { room: "Living" });
      }
    }
  },

  // No server runs, so each command opens the data directory itself.
  async catalog(alcove) {
    await writeFlatsDocument(alcove, 1);
    const [summary, move] = [["call", "get_scene_summary"], ["call", "move_furniture", '{"item":"coffee-table-1","turn":180}']];
    for (const args of [summary, move]) await printCommandTime(alcove, "no catalog", args);
    const path = writeProductsCsv(alcove, CATALOG_PRODUCT_COUNT);
    const label = `${CATALOG_PRODUCT_COUNT} products`;
    await printCommandTime(alcove, label, ["catalog", "import", path, "--currency", "EUR"], 1);
    for (const args of [summary, move]) await printCommandTime(alcove, label, args);
    await printCommandTime(alcove, label, ["call", "search_catalog", '{"query":"oak sofa"}'], 1);
  },
};

for (const [, runBenchmark] of Object.entries(benchmarks).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const alcove = new Alcove();
  try {
    await runBenchmark(alcove);
  } finally {
    await alcove.dispose();
  }
}
