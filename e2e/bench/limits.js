// Tests just under and just over each documented limit, with memory and time limits. An argument selects scenarios by name.
// It needs Linux and prlimit, and exits with 1 if an outcome is unexpected or the server stops responding.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { Alcove } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { sendRequest, buildMcpRequest, buildNestedJson, callOverMcp, buildPlanInput, openStalledConnection, buildJsonString, UPGRADE_HEADERS, buildJsonArray } from "../support/wire.js";
import { buildLargeDocument, readMemoryMb, assertOk } from "./homes.js";

const MEGABYTE = 1 << 20;
const MAX_MEMORY_BYTES = 2048 * MEGABYTE;
const STEP_TIMEOUT_MS = 120_000;
const OK = /^ok$/;
const SMALLEST_TILES = { width_cm: 2, height_cm: 2, pattern: "herringbone" };

/** @typedef {(label: string, expected: RegExp, task: () => Promise<any>) => Promise<void>} OutcomeCheck */

/** `ok`, or the error detail of a tool call, a command or a request. For a list, its distinct outcomes. @param {any} result @returns {string} */
function describeOutcome(result) {
  if (Array.isArray(result)) return [...new Set(result.map(describeOutcome))].sort().join(" + ");
  if (typeof result === "string") return result;
  if (result.ok || result.code === 0 || result.status < 400) return "ok";
  return result.detail ?? result.stderr?.trim() ?? JSON.parse(result.text || "{}").detail ?? String(result.status);
}

/** @template T @param {number} count @param {(index: number) => Promise<T>} task */
const runConcurrently = (count, task) => Promise.all(Array.from({ length: count }, (_, index) => task(index)));

/** @template T @param {number} count @param {(index: number) => Promise<T>} task */
async function runSequentially(count, task) {
  const results = [];
  while (results.length < count) results.push(await task(results.length));
  return results;
}

/** @param {Alcove} alcove @param {object} document */
function prepareImport(alcove, document) {
  const path = join(alcove.data, "home.json");
  writeFileSync(path, JSON.stringify(document));
  return () => alcove.run("import", path);
}

/** @param {Tab} tab @param {string} input */
const callOverSocket = async (tab, input) => (await tab.call("import_floor_plan", input)) ?? tab.closeReason;

/** Runs each kind of operation on a home at `fraction` of the size limits. @param {number} fraction @returns {(alcove: Alcove, checkOutcome: OutcomeCheck) => Promise<void>} */
const buildHomeScenario = (fraction) => async (alcove, checkOutcome) => {
  await checkOutcome("import", OK, prepareImport(alcove, buildLargeDocument(fraction)));
  await checkOutcome("page", OK, () => sendRequest(alcove, "/h/crowded"));
  const tab = await Tab.open(alcove.url, "crowded");
  const last = `room-${1000 * fraction}`;
  const moves = Array.from({ length: 500 }, (_, n) => ({ tool: "move_furniture", input: { item: `chair-${n + 1}`, dx_cm: 1 } }));
  /** @type {[string, object][]} */
  const calls = [
    ["get_scene_summary", {}],
    ["find_objects", { kind: "chair" }],
    ["get_conflicts", { room: "all" }],
    ["get_design_report", { room: last }],
    ["get_routes", {}],
    ["check_delivery", { room: last, width_cm: 180, depth_cm: 80, height_cm: 70 }],
    ["get_cart", {}],
    ["get_plan_image", {}],
    ["move_furniture", { item: "chair-1", dx_cm: 1 }],
    ["move_opening", { opening: "door-2", by_cm: 5 }],
    ["batch", { calls: moves }],
    ["propose_changes", { reason: "The most", calls: moves.slice(0, 50) }],
    ["clear_home", {}],
    ["undo", {}],
  ];
  for (const [tool, input] of calls) await checkOutcome(tool, OK, () => tab.call(tool, input));
  await checkOutcome("furnish_home", /^ok$|5000 pieces/, () => tab.call("furnish_home", { replace: true }));
  for (const format of ["outline", "alcove", "svg", "pdf", "dxf", "glb", "csv", "board"]) {
    await checkOutcome(`export ${format}`, OK, () => sendRequest(alcove, `/h/crowded/export/${format}`));
  }
  await checkOutcome("30 layouts", OK, () => runSequentially(30, (n) => tab.call("save_variant", { name: `Layout ${n}` })));
  await checkOutcome("31 layouts", /30 layouts/, () => tab.call("save_variant", { name: "One more" }));
  await alcove.stop().then(() => alcove.start());
  await checkOutcome("page with 30 layouts, after a restart", OK, () => sendRequest(alcove, "/h/crowded"));
  await checkOutcome("export from the command line", OK, () => alcove.run("export", "--format", "csv", "--home", "crowded"));
};

/** Renovates every room of a home at `fraction` of the size limits. @param {number} fraction @returns {(alcove: Alcove, checkOutcome: OutcomeCheck) => Promise<void>} */
const buildRenovationScenario = (fraction) => async (alcove, checkOutcome) => {
  await checkOutcome("import", OK, prepareImport(alcove, buildLargeDocument(fraction)));
  const tab = await Tab.open(alcove.url, "crowded");
  /** @type {[string, object][]} */
  const calls = [
    ["set_baseline", {}],
    ["set_finishes", { room: "all", wall_tiles: { width_cm: 5, height_cm: 5, pattern: "herringbone" }, floor_tiles: { width_cm: 10, height_cm: 10 } }],
    ["set_finishes", { room: "room-1", wallpaper: "floral" }],
    ["move_furniture", { item: "chair-1", dx_cm: 1 }],
    ["get_quantities", { room: "all" }],
    ["get_works", {}],
  ];
  for (const [tool, input] of calls) await checkOutcome(tool, OK, () => tab.call(tool, input));
  await checkOutcome("plan_electrical", /^ok$|5000 pieces/, () => tab.call("plan_electrical", {}));
  for (const format of ["quantities", "drawings", "dxf", "glb"]) {
    await checkOutcome(`export ${format}`, OK, () => sendRequest(alcove, `/h/crowded/export/${format}`));
  }
  await checkOutcome("export usdz", /^ok$|200 MB/, () => sendRequest(alcove, "/h/crowded/export/usdz"));
};

/** @type {Record<string, (alcove: Alcove, checkOutcome: OutcomeCheck) => Promise<void>>} */
const scenarios = {
  async messages(alcove, checkOutcome) {
    /** @type {[string, RegExp, string][]} */
    const inputs = [
      ["4.7 MB", OK, buildJsonString(4.7 * MEGABYTE)],
      ["47 MB", OK, buildJsonString(47 * MEGABYTE)],
      ["49 MB", /48 MB/, buildJsonString(49 * MEGABYTE)],
      ["49,900 values", OK, buildJsonArray(49_900)],
      ["499,000 values", OK, buildJsonArray(499_000)],
      ["20 million values", /500000 values/, buildJsonArray(20e6)],
      ["nested 116 deep", OK, buildNestedJson(116)],
      ["nested a million deep", /120 deep/, buildNestedJson(1e6)],
    ];
    for (const [label, expected, extra] of inputs) {
      const [call, tab] = [buildMcpRequest("import_floor_plan", buildPlanInput(extra)), await Tab.open(alcove.url, "flat")];
      await checkOutcome(`${label}, MCP`, expected, () => callOverMcp(alcove, call));
      await checkOutcome(`${label}, socket`, expected, () => callOverSocket(tab, buildPlanInput(extra)));
      tab.socket.close();
    }
    const headers = { "content-type": "application/json" };
    const postPadded = (/** @type {number} */ bytes) => sendRequest(alcove, "/api/homes", { headers, body: '{"name":"Padded"}'.padEnd(bytes) });
    await checkOutcome("a request of 2 MB", OK, () => postPadded(2 * MEGABYTE));
    await checkOutcome("a request of 3 MB", /2 MB/, () => postPadded(3 * MEGABYTE));
    await checkOutcome("headers of 1 MB", /431/, () => sendRequest(alcove, "/", { headers: { padding: buildJsonString(MEGABYTE) } }));
    await checkOutcome("an upload of 49 MB", OK, () => sendRequest(alcove, "/h/flat/import", { body: buildPlanInput(buildJsonString(49 * MEGABYTE)).slice(11, -1) }));
    await checkOutcome("an upload of 51 MB", /50 MB/, () => sendRequest(alcove, "/h/flat/import", { body: Buffer.alloc(51 * MEGABYTE) }));
  },

  async floods(alcove, checkOutcome) {
    const okOrBusy = /^(.*busy with other large requests.*\+ )?ok$/;
    const large = buildPlanInput(buildJsonString(47 * MEGABYTE));
    const [bytes, manyValuesCall] = [large, buildPlanInput(buildJsonArray(499_000))].map((input) => buildMcpRequest("import_floor_plan", input));
    await checkOutcome("40 calls of 47 MB at once, MCP", okOrBusy, () => runConcurrently(40, () => callOverMcp(alcove, bytes)));
    await checkOutcome("40 calls of 499,000 values at once", okOrBusy, () => runConcurrently(40, () => callOverMcp(alcove, manyValuesCall)));
    const body = Buffer.from(large.slice(11, -1));
    await checkOutcome("40 uploads of 47 MB at once", /ok$/, () => runConcurrently(40, () => sendRequest(alcove, "/h/flat/import", { body })));
    const tabs = await runConcurrently(12, () => Tab.open(alcove.url, "flat"));
    await checkOutcome("12 calls of 47 MB at once, sockets", okOrBusy, () => runConcurrently(12, (n) => callOverSocket(tabs[n], large)));
    await checkOutcome("40 design boards at once", OK, () => runConcurrently(40, () => sendRequest(alcove, "/h/flat/export/board")));
  },

  "a tenth of a home, renovated": buildRenovationScenario(0.1),
  "a whole home, renovated": buildRenovationScenario(1),

  async "rooms and households"(alcove, checkOutcome) {
    const tab = await Tab.open(alcove.url, "flat");
    await tab.call("create_room", { name: "Warehouse", purpose: "living", width_cm: 5000, depth_cm: 5000 });
    const room = "warehouse";
    const addNote = (/** @type {number} */ n) => tab.call("annotate_plan", { about: "living", text: String(n).padEnd(200, " word") });
    /** @type {[string, RegExp, string, object][]} */
    const calls = [
      ["a kitchen in 2,500 m²", OK, "plan_kitchen", { room, island: true }],
      ["storage on a wall of 50 m", OK, "plan_storage", { room }],
      ["a bathroom in 2,500 m²", OK, "plan_bathroom", { room }],
      ["12 adults and 12 children", OK, "set_household", { adults: 12, child_ages: Array(12).fill(9), desks: 12, wheelchair: true }],
      ["13 adults", /adults/, "set_household", { adults: 13 }],
      ["furnishing for them", OK, "furnish_home", {}],
      ["tiles of 2 cm", OK, "set_finishes", { room: "all", wall_tiles: SMALLEST_TILES, floor_tiles: SMALLEST_TILES }],
      ["tiles of 1 cm", /from 2 cm/, "set_finishes", { room, wall_tiles: { width_cm: 1 } }],
      ["a repeat of 1 mm", OK, "set_finishes", { room: "living", wallpaper: "floral", repeat_cm: 0.1 }],
      ["a note of 201 characters", /text/, "annotate_plan", { about: room, text: "n".repeat(201) }],
    ];
    for (const [label, expected, tool, input] of calls) await checkOutcome(label, expected, () => tab.call(tool, input));
    await checkOutcome("200 notes", OK, () => runSequentially(200, addNote));
    await checkOutcome("201 notes", /200/, () => addNote(201));
    for (const format of ["drawings", "dxf", "glb", "usdz"]) await checkOutcome(`export ${format}`, OK, () => sendRequest(alcove, `/h/flat/export/${format}`));
  },

  async site(alcove, checkOutcome) {
    const tab = await Tab.open(alcove.url, "flat");
    const addBuilding = (/** @type {number} */ n) => tab.call("edit_site", { action: "add_building", side: "south", distance_cm: 1000 + n * 250, depth_cm: 200, width_cm: 600 });
    const addTrees = (/** @type {number} */ count) => tab.call("edit_site", { action: "add_trees", side: "west", count, width_cm: 20_000, depth_cm: 10_000 });
    await checkOutcome("100 buildings", OK, () => runSequentially(100, addBuilding));
    await checkOutcome("101 buildings", /100/, () => addBuilding(100));
    await checkOutcome("500 trees", OK, () => addTrees(500));
    await checkOutcome("501 trees", /500/, () => addTrees(1));
    await checkOutcome("get_sunlight", OK, () => tab.call("get_sunlight", { room: "living", date: "06-21" }));
    await checkOutcome("furnish_home", OK, () => tab.call("furnish_home", {}));
    await checkOutcome("render_view", OK, () => tab.call("render_view", { room: "living", width: 96 }));
    await checkOutcome("export glb", OK, () => sendRequest(alcove, "/h/flat/export/glb"));
  },

  "a tenth of a home": buildHomeScenario(0.1),
  "a whole home": buildHomeScenario(1),

  async "past a home"(alcove, checkOutcome) {
    const maxCounts = { levels: 20, walls: 5000, rooms: 1000, openings: 3000, items: 5000, cart: 1000 };
    for (const [table, count] of Object.entries(maxCounts)) {
      /** @type {any} */
      const oversized = buildLargeDocument(1);
      oversized[table].extra = Object.values(oversized[table])[0];
      await checkOutcome(`${count + 1} ${table}`, new RegExp(`can have ${count} `), prepareImport(alcove, oversized));
    }
  },

  async counts(alcove, checkOutcome) {
    const tab = await Tab.open(alcove.url, "flat");
    const buildCall = (/** @type {number} */ n) => ({ tool: "update_home", input: { north: n + 1 } });
    const buildCalls = (/** @type {number} */ length) => Array.from({ length }, () => buildCall(1));
    await checkOutcome("a batch of 501", /to 500/, () => tab.call("batch", { calls: buildCalls(501) }));
    await checkOutcome("a proposal of 51", /to 50\b/, () => tab.call("propose_changes", { reason: "Turn", calls: buildCalls(51) }));
    const createProposal = (/** @type {number} */ n) => tab.call("propose_changes", { reason: "Turn", calls: [buildCall(n)] });
    await checkOutcome("20 proposals", OK, () => runSequentially(20, createProposal));
    await checkOutcome("21 proposals", /20 proposals/, () => createProposal(21));
    const createLink = () => sendRequest(alcove, "/h/flat/grants", { headers: { "content-type": "application/json" }, body: '{"role":"view","name":""}' });
    await checkOutcome("100 links", OK, () => runSequentially(100, createLink));
    await checkOutcome("101 links", /100 links/, createLink);
    const copyHome = () => tab.call("create_home", { name: "Copy", copy_of: "flat" });
    await checkOutcome("100 homes", OK, () => runSequentially(99, copyHome));
    await checkOutcome("1,000 homes", OK, () => runSequentially(900, copyHome));
    await checkOutcome("1,001 homes", /1000 homes/, copyHome);

    const openTabSocket = (/** @type {string} */ id) => sendRequest(alcove, `/h/${id}/live`, { headers: UPGRADE_HEADERS });
    await checkOutcome("64 tabs on a home", OK, () => runSequentially(63, () => openTabSocket("flat")));
    await checkOutcome("65 tabs on a home", /64 tabs/, () => openTabSocket("flat"));
    await checkOutcome("2,000 tabs", OK, () => runSequentially(1936, (n) => openTabSocket(`copy-${2 + (n % 900)}`)));
    await checkOutcome("2,001 tabs", /2000 tabs/, () => openTabSocket("copy"));
  },

  async connections(alcove, checkOutcome) {
    const partialRequests = ["", "GET / HTTP/1.1\r\nHost: loc", "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n{"];
    /** @type {Promise<unknown>[]} */
    const closed = [];
    const openIdleConnection = async (/** @type {number} */ n) => (closed.push(once((await openStalledConnection(alcove, partialRequests[n % 3])).resume(), "close")), "ok");
    await checkOutcome("3,990 idle or half-sent", OK, () => runSequentially(3990, openIdleConnection));
    await checkOutcome("4,010", /4000 connections/, () => runSequentially(20, openIdleConnection).then(() => sendRequest(alcove, "/health")).finally(() => Promise.all(closed)));
    const { socket } = await sendRequest(alcove, "/h/flat/live", { headers: UPGRADE_HEADERS });
    await checkOutcome("a tab that answers no ping is closed", OK, async () => (socket && (await once(socket.resume(), "close")), "ok"));

    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "Bench", version: "1" } };
    const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
    const createSession = () => sendRequest(alcove, "/mcp", { headers, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }) });
    await checkOutcome("2,000 MCP sessions", OK, () => runSequentially(2000, createSession));
    await checkOutcome("2,001 MCP sessions", /2000 MCP sessions/, createSession);
  },

  async rates(alcove, checkOutcome) {
    await alcove.stop().then(() => alcove.startHosted("--open-to-visitors"));
    const token = (await alcove.run("link", "--edit", "--home", "flat")).stdout.trim().split("/").at(-1);
    const tab = await Tab.open(alcove.url, "flat", { cookie: `alcove-flat=${token}` });
    await checkOutcome("190 calls at once", OK, () => runConcurrently(190, () => tab.call("get_selection", {})));
    await checkOutcome("1,000 calls", /200 calls a second/, () => runSequentially(5, () => runConcurrently(200, () => tab.call("get_selection", {}))));
    await checkOutcome("1,000 new visitors", OK, () => runSequentially(1000, () => sendRequest(alcove, "/")));
    const createHome = (/** @type {number} */ n) => {
      const headers = { "content-type": "application/json", cookie: `alcove=${String(n).padStart(32, "v")}` };
      return sendRequest(alcove, "/api/homes", { headers, body: '{"name":"More"}' });
    };
    await checkOutcome("300 new homes", OK, () => runSequentially(300, createHome));
    await checkOutcome("300 more", /300 homes/, () => runSequentially(300, createHome));
  },
};

for (const [name, runScenario] of Object.entries(scenarios).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const alcove = new Alcove();
  alcove.commandPrefix = ["prlimit", `--data=${MAX_MEMORY_BYTES}`, "--nofile=1024:8192"];
  console.log(`\n${name}`);
  /** @type {OutcomeCheck} */
  const checkOutcome = async (label, expected, task) => {
    // Resets the peak resident memory, `VmHWM`.
    writeFileSync(`/proc/${alcove.server?.pid}/clear_refs`, "5");
    const [startTime, timer] = [performance.now(), setTimeout(() => alcove.stop(), STEP_TIMEOUT_MS)];
    const actual = await task().then(describeOutcome).catch(String);
    const time = Math.round(performance.now() - startTime);
    clearTimeout(timer);
    const isExpected = expected.test(actual);
    if (!isExpected) process.exitCode = 1;
    const peak = await sendRequest(alcove, "/health").then(() => `${readMemoryMb(alcove, "VmHWM")} MB`, () => "stopped");
    console.log(`${isExpected ? " " : "✗"} ${label.padEnd(40)} ${`${time} ms`.padStart(9)} ${peak.padStart(8)}  ${actual.slice(0, 130)}`);
  };
  try {
    await alcove.start().then(() => alcove.importFlat());
    await runScenario(alcove, checkOutcome);
    assertOk(await alcove.call("update_home", { home: "flat", name: "Carried on" }));
  } catch (error) {
    process.exitCode = 1;
    console.log(`✗ the server stopped responding: ${error} ${alcove.log.slice(-200)}`);
  } finally {
    await alcove.dispose();
  }
}
process.exit();
