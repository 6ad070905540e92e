// Documents of known sizes, and measurement helpers for the server's benchmarks.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Writes the furnished two-bedroom template with `itemCount` items, as `copyCount` flats side by side. Returns the path.
 * @param {import("../support/alcove.js").Alcove} alcove
 * @param {number} copyCount
 */
export async function writeFlatsDocument(alcove, copyCount, itemCount = 60) {
  const { home } = await alcove.call("create_home", { name: "Source", template: "two-bedroom" });
  const source = await alcove.document(home);
  // Items with a host are deleted first, so that none loses its host.
  const ids = Object.keys(source.items).sort((a, b) => Number(source.items[a].bottom > 0) - Number(source.items[b].bottom > 0));
  for (const id of ids.slice(itemCount)) delete source.items[id];
  const document = structuredClone(source);
  for (let copy = 1; copy < copyCount; copy++) {
    for (const table of ["corners", "walls", "rooms", "openings", "items"]) {
      for (const [id, original] of Object.entries(source[table])) {
        const record = structuredClone(original);
        for (const key of ["start", "end", "wall", "host"]) if (record[key]) record[key] = `n${copy}-${record[key]}`;
        for (const key of ["at", "seed"]) if (record[key]) record[key][0] += copy * 14_000;
        document[table][`n${copy}-${id}`] = record;
      }
    }
  }
  const path = join(alcove.data, `flats-${copyCount}.json`);
  writeFileSync(path, JSON.stringify(document));
  return path;
}

/**
 * Writes a spreadsheet of `productCount` sofas, and returns its path.
 * @param {import("../support/alcove.js").Alcove} alcove
 * @param {number} productCount
 */
export function writeProductsCsv(alcove, productCount) {
  const rows = Array.from({ length: productCount }, (_, index) => `p${index},Oak sofa ${index},W${150 + (index % 90)} x D90 x H80 cm,${200 + (index % 900)}\n`);
  const path = join(alcove.data, "products.csv");
  writeFileSync(path, `Handle,Title,Body (HTML),Variant Price\n${rows.join("")}`);
  return path;
}

/**
 * The value at `fraction` (0 to 1) of the sorted `durations`, to two decimals.
 * @param {number[]} durations
 * @param {number} fraction
 */
export function computePercentile(durations, fraction) {
  return Number(durations.toSorted((a, b) => a - b)[Math.min(durations.length - 1, Math.floor(durations.length * fraction))].toFixed(2));
}

/**
 * Runs `task` sequentially `count` times, and returns each duration in ms.
 * @param {number} count
 * @param {(index: number) => unknown} task
 */
export async function measureDurations(count, task) {
  const durations = [];
  for (let index = 0; index < count; index++) {
    const startTime = performance.now();
    await task(index);
    durations.push(performance.now() - startTime);
  }
  return durations;
}

/**
 * The server's resident memory in megabytes, or with `VmHWM` its peak, from Linux's `/proc`.
 * @param {import("../support/alcove.js").Alcove} alcove
 */
export function readMemoryMb(alcove, field = "VmRSS") {
  return Math.round(Number(readFileSync(`/proc/${alcove.server?.pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024);
}

/**
 * A function that reads the CPU time of the server's threads in ms, from Linux's `/proc`. Other load does not affect it.
 * @param {import("../support/alcove.js").Alcove} alcove
 */
export function createCpuClock(alcove) {
  const directory = `/proc/${alcove.server?.pid}/task`;
  /** It keeps the last reading of a thread that has exited. @type {Map<string, number>} */
  const nanosecondsByThread = new Map();
  let missedMs = 0;
  return () => {
    for (const thread of readdirSync(directory)) {
      try {
        nanosecondsByThread.set(thread, parseInt(readFileSync(`${directory}/${thread}/schedstat`, "utf8")));
      } catch {
        // The thread exited after it was listed.
      }
    }
    const threadsMs = [...nanosecondsByThread.values()].reduce((sum, nanoseconds) => sum + nanoseconds) / 1e6;
    // The process's total includes threads that exited between readings, but counts in ticks of 10 ms.
    const [userTicks, systemTicks] = readFileSync(`${directory}/../stat`, "utf8").split(" ").slice(13).map(Number);
    missedMs = Math.max(missedMs, (userTicks + systemTicks) * 10 - threadsMs);
    return threadsMs + missedMs;
  };
}

/** @param {any} result */
export function assertOk(result) {
  if (!result?.ok) throw new Error(JSON.stringify(result));
  return result;
}

/**
 * A document with `fraction` of the maximum rooms, walls, openings, items and cart lines, and the maximum levels. Its rooms
 * are a grid on one level, joined by doors, and each side of a room is two walls.
 * @param {number} fraction
 */
export function buildLargeDocument(fraction) {
  const [columns, roomSideMm] = [25, 4000];
  const rows = Math.round(40 * fraction);
  /** @type {Record<string, Record<string, any>>} */
  const { levels, corners, walls, rooms, openings, items, cart } = { levels: {}, corners: {}, walls: {}, rooms: {}, openings: {}, items: {}, cart: {} };
  for (let n = 0; n < 20; n++) levels[n ? `level-${n}` : "ground"] = { name: `Level ${n}`, elevation: n * 2800, height: 2500 };
  let [wallCount, openingCount] = [0, 0];
  /** @param {number[][]} ends */
  const addWall = (...ends) => {
    const [start, end] = ends.map((at) => ((corners[`corner-${at.join("x")}`] = { level: "ground", at }), `corner-${at.join("x")}`));
    walls[`wall-${++wallCount}`] = { start, end, left: 60, right: 60 };
    return `wall-${wallCount}`;
  };
  const doorlessWalls = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [x, y] = [column * roomSideMm, row * roomSideMm];
      const sides = [column < columns && [[x + 2000, y + 200], [x + roomSideMm, y]], row < rows && [[x + 200, y + 2000], [x, y + roomSideMm]]];
      for (const [bend, end] of sides.filter((candidate) => candidate !== false)) {
        const door = { kind: "door", offset: 600, width: 900, top: 2050, entrance: openingCount === 0 };
        openings[`door-${++openingCount}`] = { wall: addWall([x, y], bend), ...door };
        doorlessWalls.push(addWall(bend, end));
      }
      if (column === columns || row === rows) continue;
      const n = row * columns + column + 1;
      const [floor, paint] = [{ material: "boards", color: "#d3b184" }, { material: "plaster", color: "#f1ebe0" }];
      rooms[`room-${n}`] = { name: `Room ${n}`, level: "ground", purpose: "living", seed: [x + 2000, y + 2000], floor, walls: paint };
      for (let itemIndex = 0; itemIndex < 5; itemIndex++) {
        const [at, size] = [[x + 1900 + (itemIndex % 3) * 600, y + 2000 + (itemIndex > 2 ? 700 : 0)], { width: 450, depth: 450, height: 800 }];
        items[`chair-${5 * n - itemIndex}`] = { kind: "chair", name: "Chair", level: "ground", at, angle: 0, size, colorway: { name: "Oak", main: floor, accent: floor } };
      }
      const product = { id: "dune-sofa-3", store: "alcove", variant: "sage", price: { thousandths: 790_000, currency: "EUR" } };
      cart[`line-${n}`] = { title: "Dune sofa", product, quantity: 1, items: [] };
    }
  }
  for (const host of doorlessWalls.slice(0, 3000 * fraction - openingCount)) {
    openings[`window-${++openingCount}`] = { wall: host, kind: "window", offset: 500, width: 900, sill: 900, top: 2100 };
  }
  for (let n = 0; wallCount < 5000 * fraction; n++) addWall([n * 500, -3000], [n * 500, -2000]);
  return { alcove: 1, settings: { name: "Crowded", latitude: 48 }, levels, corners, walls, rooms, openings, items, cart };
}

/** Moves an item by 1 cm, in alternate directions, so that its conflicts are checked. @param {number} index */
export const buildMoveInput = (index) => ({ item: "coffee-table-1", dx_cm: index % 2 ? -1 : 1 });
