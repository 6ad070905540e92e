// Times every tool through each interface, and prints a Markdown table of milliseconds.
//   --flats 1,10,50     the homes, as numbers of 60-item flats side by side.
//   --interface socket  only the interfaces whose name contains this
//   --rounds 3          each cell is the median of this many
//   --cpu               the server's CPU time instead of the time until the reply
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { chromium } from "@playwright/test";

import { Alcove } from "../support/alcove.js";
import { getLaunchOptions, callWebMcpTool } from "../support/browser.js";
import { Tab } from "../support/tab.js";
import { writeFlatsDocument, computePercentile, createCpuClock } from "./homes.js";

const { values: options } = parseArgs({
  options: { flats: { type: "string", default: "1,10" }, interface: { type: "string", default: "" }, rounds: { type: "string", default: "3" }, cpu: { type: "boolean" } },
});
/** @type {[string, object, string?][]} */
const sampleCalls = JSON.parse(readFileSync(new URL("../../tools/tests/tools/calls.json", import.meta.url), "utf8"));
/** These inputs name one item, where the samples' would name one in each flat. @type {Record<string, object>} */
const INPUT_OVERRIDES = {
  swap_products: { swaps: [{ items: ["Tarn"], product: "Fern sofa" }] },
  edit_kitchen: { item: "kitchen-2" },
};
/** These are undone, so that the later calls still get a home of the full size. */
const PLAN_REPLACING_TOOLS = ["apply_template", "replace_floor_plan"];
const alcove = await new Alcove().start();
const readClock = options.cpu ? createCpuClock(alcove) : () => performance.now();
/** @type {import("@playwright/test").Browser | undefined} */
let browser;

/** Opens a tab that approves every destructive proposal, so that an agent's destructive call completes. @param {string} home */
async function openApprovingTab(home) {
  const tab = await Tab.open(alcove.url, home);
  tab.socket.addEventListener("message", ({ data }) => {
    for (const { id, fingerprint, destructive } of JSON.parse(data).stage?.proposals ?? []) {
      if (destructive) tab.socket.send(JSON.stringify({ decide: { id: 0, proposal: id, fingerprint, apply: true, reason: "" } }));
    }
  });
  return tab;
}

/** @type {Record<string, (home: string, tab: Tab) => Promise<(tool: string, input: object) => Promise<any>>>} */
const interfaces = {
  "Page's socket": async (_, tab) => (tool, input) => tab.call(tool, input),
  async WebMCP(home) {
    browser ??= await chromium.launch(getLaunchOptions({ webgl: false }));
    const page = browser.contexts()[0]?.pages()[0] ?? (await browser.newPage());
    await page.goto(`${alcove.url}/h/${home}`);
    // A page registers the tools that change the building or the site only in Build mode, and the others in every mode.
    await callWebMcpTool(page, "set_mode", { mode: "build" });
    return (tool, input) => callWebMcpTool(page, tool, input);
  },
  async MCP(home) {
    await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
    const agent = await alcove.agent("Bench");
    return (tool, input) => agent(tool, { ...input, home });
  },
  "Command line": async (home) => async (tool, input) => JSON.parse((await alcove.run("call", tool, JSON.stringify(input), "--yes", "--home", home)).stdout),
};

try {
  /** @type {Map<string, number[][]>} */
  const durations = new Map(sampleCalls.map(([tool]) => [tool, []]));
  const columns = [];
  for (const copyCount of options.flats.split(",").map(Number)) {
    const file = await writeFlatsDocument(alcove, copyCount);
    for (const [name, connect] of Object.entries(interfaces).filter(([name]) => name.includes(options.interface))) {
      durations.forEach((cells) => cells.push([]));
      for (let round = 0; round < Number(options.rounds); round++) {
        const { home } = await alcove.json("import", file);
        const tab = await openApprovingTab(home);
        const call = await connect(home, tab);
        for (const [tool, input, mayFail] of sampleCalls) {
          const startTime = readClock();
          const result = await call(tool, { ...input, ...INPUT_OVERRIDES[tool] });
          durations.get(tool)?.[columns.length].push(readClock() - startTime);
          if (!result.ok && !mayFail && round === 0) console.error(`${name}, ${tool}: ${result.detail}`);
          if (result.ok && PLAN_REPLACING_TOOLS.includes(tool)) await tab.call("undo", {});
        }
        tab.socket.close();
      }
      columns.push(`${name}, ${60 * copyCount}`);
    }
  }
  console.log(`| Tool | ${columns.join(" | ")} |\n|---|${"--:|".repeat(columns.length)}`);
  for (const [tool, cells] of durations) console.log(`| \`${tool}\` | ${cells.map((cell) => computePercentile(cell, 0.5).toFixed(0)).join(" | ")} |`);
} finally {
  await browser?.close();
  await alcove.dispose();
}
