import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { binary } from "../support/alcove.js";
import { expect, test } from "../support/test.js";

const getBinaryPath = (name) => fileURLToPath(new URL(`../node_modules/.bin/${name}`, import.meta.url));
const runBinary = (name, cwd, ...args) => promisify(execFile)(getBinaryPath(name), args, { cwd, maxBuffer: 1 << 26 });

// The other scenarios need fixture tools, prompts or resources that a product has no reason to offer.
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "server-session-lifecycle", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"],
  "2026-07-28": ["tools-list", "http-header-validation", "server-sse-multiple-streams", "dns-rebinding-protection"],
};

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  test(`the inspector and the conformance scenarios pass on ${revision}`, async ({ alcove }) => {
    await alcove.importFlat();
    const url = `${alcove.url}/mcp`;
    for (const scenario of scenarios) {
      const { stdout } = await runBinary("conformance", alcove.data, "server", "--url", url, "--scenario", scenario, "--spec-version", revision);
      expect(stdout, scenario).toMatch(/ 0 failed/);
    }
    const era = revision === "2026-07-28" ? ["--protocol-era", "modern"] : [];
    const inspect = async (...args) => JSON.parse((await runBinary("mcp-inspector", alcove.data, "--cli", url, ...era, "--method", ...args)).stdout);
    const listed = (await inspect("tools/list", "--strict")).tools.map(({ name }) => name);
    expect(listed).toEqual([...(await alcove.json("tools")).tools.map(({ name }) => name), "get_chat_view"]);
    await inspect("tools/call", "--tool-name", "place_furniture", "--tool-arg", "kind=chair", "room=bedroom");
    expect((await alcove.document()).items["chair-1"].at[0]).toBeGreaterThan(5120);
  });
}

test("over standard input it works without a server, releases the lock for one, and then forwards calls to it", async ({ stopped: alcove }) => {
  await alcove.importFlat();
  const client = new Client({ name: "Ada", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", "--groups", "read,furnish", "--data", alcove.data] }));
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toContain("place_furniture");
  expect(names).not.toContain("undo");
  expect(names.length).toBeLessThanOrEqual(40);

  const placeChair = (x_cm) => client.callTool({ name: "place_furniture", arguments: { kind: "chair", x_cm, y_cm: 100 } });
  await placeChair(100);
  await alcove.start();
  await placeChair(200);
  expect(await placeChair(200)).toMatchObject({ isError: true, structuredContent: { error: "blocked" } });
  const imageResult = await client.callTool({ name: "get_plan_image", arguments: {} });
  expect(imageResult.content.at(-1)).toMatchObject({ type: "image", mimeType: "image/png" });
  await client.close();
  expect((await alcove.call("get_history")).receipts.map(({ by }) => by)).toEqual(["Ada", "Ada"]);
});

test("with several homes an edit must name one, and the command line says what is wrong", async ({ alcove }) => {
  await alcove.importFlat();
  await alcove.call("create_home", { name: "Flat", copy_of: "flat" });
  const [agent, chair] = [await alcove.agent("Ada"), { kind: "chair", room: "living" }];
  expect(await agent("place_furniture", chair)).toMatchObject({ error: "invalid", alternatives: ["flat-2", "flat"] });
  expect((await agent("place_furniture", { ...chair, home: "2" })).error).toBe("not_found");
  expect((await agent("place_furniture", { ...chair, home: "FLAT 2" })).home).toBe("flat-2");
  expect([(await alcove.document("flat")).items, Object.keys((await alcove.document("Flat 2")).items)]).toEqual([{}, ["chair-1"]]);

  for (const input of ["{", '{"kind":"chair","width_cm":NaN}', '{"kind":"chair","width_cm":1e999}', "[]"]) {
    const { code, stdout } = await alcove.run("call", "place_furniture", input, "--home", "flat");
    expect([code, JSON.parse(stdout).error]).toEqual([1, "invalid"]);
  }
});
