import { readFileSync } from "node:fs";

import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";

import { clickAt, openPlan, waitUntilSaved } from "../support/plan.js";
import { Tab } from "../support/tab.js";
import { expect, getLaunchOptions, listRegisteredTools, test, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

test("gated tools come and go with their gates", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  const listed = await (await fetch(`${alcove.url}/api/tools`)).json();
  const listToolsWithGates = (...gates) => listed.filter((tool) => gates.includes(tool.gate)).map((tool) => tool.name).sort();
  const listRegisteredNames = async () => (await listRegisteredTools(page)).sort();
  await expect.poll(listRegisteredNames).toEqual(listToolsWithGates("always"));

  const build = await callWebMcpTool(page, "set_mode", { mode: "build" });
  expect(build.tools_ready.sort()).toEqual(listToolsWithGates("build_mode"));
  expect(await listRegisteredNames()).toEqual(listToolsWithGates("always", "build_mode"));
  expect((await callWebMcpTool(page, "set_mode", { mode: "furnish" })).tools_ready).toEqual([]);
  expect(await listRegisteredNames()).toEqual(listToolsWithGates("always"));

  // This call closes its own gate, and must still give its result.
  await callWebMcpTool(page, "preview_in_room", { product: "dune-sofa-3", room: "living" });
  expect(await callWebMcpTool(page, "confirm_preview")).toMatchObject({ ok: true, tools_ready: [] });
  await expect.poll(listRegisteredNames).toEqual(listToolsWithGates("always"));
  expect(Object.keys((await alcove.document()).items)).toEqual(["sofa-1"]);
});

test("a refusal is a result, and a cancelled call changes nothing", async ({ alcove, page }) => {
  // A slow network: the call is still in flight when the agent aborts, and arrives just before the cancellation.
  let held;
  await page.routeWebSocket(/live$/, (tab) => {
    const server = tab.connectToServer();
    tab.onMessage((text) => {
      if (text.includes("furnish_home")) return (held = text);
      if (text.startsWith('{"cancel"')) server.send(held);
      server.send(text);
    });
  });
  await openPlan(page, await alcove.importFlat());
  expect(await callWebMcpTool(page, "move_furniture", { item: "piano", dx_cm: 5 })).toMatchObject({ ok: false, error: "not_found" });
  await page.evaluate(async () => {
    const tool = (await document.modelContext.getTools()).find((tool) => tool.name === "furnish_home");
    window.agent = new AbortController();
    document.modelContext.executeTool(tool, {}, { signal: window.agent.signal }).catch(() => {});
  });
  await expect.poll(() => held).toBeTruthy();
  await page.evaluate(() => window.agent.abort());
  await waitUntilSaved(page);
  expect((await alcove.document()).items).toEqual({});
});

test("an agent sees the selection, and steers the view", async ({ alcove, page }) => {
  await openPlan(page, await alcove.importFlat());
  await callWebMcpTool(page, "place_furniture", { kind: "bed", room: "bedroom" });
  await callWebMcpTool(page, "place_furniture", { kind: "sofa", x_cm: 250, y_cm: 180 });
  await clickAt(page, [250, 180]);
  await callWebMcpTool(page, "move_furniture", { item: "selected", anchor: { wall: "north" } });
  await expect(page.getByLabel("Down")).toHaveValue("47 cm");

  const getShownView = () => page.locator(".plan-view").evaluate((svg) => svg.viewBox.baseVal.width);
  const whole = await getShownView();
  await (await alcove.agent("Ada"))("focus_object", { home: "flat", object: "bed" });
  await expect(page.getByRole("heading", { name: "Bed", exact: true })).toBeVisible();
  expect(await getShownView()).toBeLessThan(whole / 2);
  await callWebMcpTool(page, "set_view", { view: "plan" });
  expect(await getShownView()).toBe(whole);
});

/** Runs in the page. Installs `window.toolManager`, which no released browser has, as the specification defines it. */
function installToolManager() {
  const tools = new Map();
  const toolManager = {
    tools,
    readiness: [],
    waitForToolsUntil: (promise) => toolManager.readiness.push(promise.then(() => tools.size)),
    async registerTool(tool) {
      const { description, inputSchema, outputSchema, annotations } = tool.naturalLanguageProperties;
      const isValid =
        description && inputSchema && outputSchema && ["none", "modifies", "consequential"].includes(annotations.effectHint) && ["trusted", "untrusted"].includes(annotations.outputTrustHint);
      if (!isValid || tools.has(tool.name)) throw new TypeError(`${tool.name} is invalid or already registered`);
      tools.set(tool.name, tool);
      tool.signal.addEventListener("abort", () => tools.delete(tool.name));
    },
  };
  window.toolManager = toolManager;
}

test("a browser with toolManager waits for the tools, and gets them through that interface alone", async ({ alcove, page }) => {
  await page.addInitScript(installToolManager);
  const { promise: isReleased, resolve: releaseWasm } = Promise.withResolvers();
  await page.route("**/alcove_bg.wasm", (route) => isReleased.then(() => route.continue()));
  await page.goto(await alcove.importFlat(), { waitUntil: "commit" });
  await page.waitForFunction(() => window.toolManager.readiness.length > 0);
  releaseWasm();
  const listed = await (await fetch(`${alcove.url}/api/tools`)).json();
  expect(await page.evaluate(() => window.toolManager.readiness[0])).toBe(listed.filter(({ gate }) => gate === "always").length);
  expect(await listRegisteredTools(page)).toEqual([]);

  const callTool = (name, input) => page.evaluate(([name, input]) => window.toolManager.tools.get(name).execute(input), [name, input]);
  await callTool("preview_in_room", { product: "dune-sofa-3", room: "living" });
  await callTool("confirm_preview", {});
  expect(Object.keys((await alcove.document()).items)).toEqual(["sofa-1"]);
  await page.waitForFunction(() => !window.toolManager.tools.has("confirm_preview"));
});

test("every tool's result, and a refusal, match its output schema", async ({ alcove }) => {
  await alcove.importFlat();
  const definitions = await (await fetch(`${alcove.url}/api/tools/webmcp?tool_manager=false&read_only=false`)).json();
  const compiler = new AjvJsonSchemaValidator();
  const validators = Object.fromEntries(definitions.map(({ name, definition }) => [name, compiler.getValidator(JSON.parse(definition).outputSchema)]));
  const sampleCalls = JSON.parse(readFileSync(new URL("../../tools/tests/tools/calls.json", import.meta.url), "utf8"));
  const tab = await Tab.open(alcove.url, "flat");
  const succeededTools = new Set();
  const extraCalls = [
    ["move_furniture", { item: "piano" }],
    ["update_home", { north: 7 }],
    ["update_home", { north: 7 }],
  ];
  for (const [tool, input] of [...sampleCalls, ...extraCalls]) {
    const result = await tab.call(tool, input);
    expect.soft(validators[tool](result).errorMessage, `${tool}: ${JSON.stringify(result).slice(0, 500)}`).toBeUndefined();
    if (result.ok) succeededTools.add(tool);
  }
  expect(succeededTools.size).toBeGreaterThan(definitions.length * 0.8);
  expect(validators.get_scene_summary({ ok: true }).valid).toBe(false);

  // An agent's edit waits for review.
  await tab.call("update_home", { review_everything: true });
  tab.webmcp = true;
  const staged = await tab.call("update_home", { north: 9 });
  expect(staged.proposal).toBeTruthy();
  expect(validators.update_home(staged).errorMessage).toBeUndefined();
});
