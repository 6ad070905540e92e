// The errors for exceeded limits. bench/limits.js measures time and memory at the same limits.
import { once } from "node:events";

import { Tab } from "../support/tab.js";
import { expect, test } from "../support/test.js";
import { sendRequest, buildMcpRequest, buildNestedJson, callOverMcp, buildPlanInput, openStalledConnection, buildJsonString, UPGRADE_HEADERS, buildJsonArray } from "../support/wire.js";

const jsonHeaders = { "content-type": "application/json" };
const getStatusAndDetail = ({ status, text }) => [status, JSON.parse(text).detail];
const countHomes = async (alcove) => (await alcove.call("list_homes")).homes.length;

test("a call that is too large, too deep or has too many values is refused with an error that names the limit", async ({ alcove }) => {
  await alcove.importFlat();
  const tab = await Tab.open(alcove.url, "flat");
  const transports = [(input) => callOverMcp(alcove, buildMcpRequest("import_floor_plan", input)), (input) => tab.call("import_floor_plan", input)];
  for (const call of transports) {
    expect((await call(buildPlanInput(buildNestedJson(100_000)))).detail).toBe("The input is nested more than 120 deep.");
    expect((await call(buildPlanInput(buildJsonArray(500_001)))).detail).toBe("The input has more than 500000 values.");
    expect((await call(buildPlanInput(JSON.stringify('\\"[,'.repeat(500_001))))).rooms).toBe(1);
    expect((await call(buildPlanInput(buildNestedJson(110)))).rooms).toBe(1);
  }
  const oversized = buildPlanInput(buildJsonString(48 << 20));
  expect((await transports[0](oversized)).detail).toContain("48 MB");
  expect(await transports[1](oversized)).toBeUndefined();
  expect(tab.closeReason).toContain("48 MB");
  for (const headers of [jsonHeaders, { ...jsonHeaders, "transfer-encoding": "chunked" }]) {
    expect(getStatusAndDetail(await sendRequest(alcove, "/api/homes", { headers, body: buildJsonString(2 << 20) }))).toEqual([413, "That is more than the limit of 2 MB."]);
  }
  expect(await countHomes(alcove)).toBe(5);
});

test("stalled large requests stay within the memory budget, and block no small request", async ({ alcove }) => {
  await alcove.importFlat();
  const head = `POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${48 << 20}\r\n\r\n`;
  const stalledSockets = [];
  while (stalledSockets.length < 2) {
    stalledSockets.push(await openStalledConnection(alcove, head));
    await new Promise((resolve) => stalledSockets.at(-1).write(Buffer.alloc(47 << 20, " "), resolve));
  }
  const large = buildMcpRequest("import_floor_plan", buildPlanInput(buildJsonString(20 << 20)));
  expect((await callOverMcp(alcove, large)).detail).toContain("busy with other large requests");
  const tab = await Tab.open(alcove.url, "flat");
  expect((await tab.call("update_home", { name: "Small" })).name).toBe("Small");
  await tab.call("import_floor_plan", buildPlanInput(buildJsonString(20 << 20)));
  expect(tab.closeReason).toContain("busy with other large requests");
  expect(await countHomes(alcove)).toBe(1);

  stalledSockets.forEach((socket) => socket.destroy());
  await expect.poll(async () => (await callOverMcp(alcove, large)).rooms).toBe(1);
});

test("the connection limit gives 503, and a partial request does not prevent shutdown", async ({ stopped: alcove }) => {
  alcove.commandPrefix = ["sh", "-c", 'ulimit -n 220 && exec "$@"', "-"];
  await alcove.start();
  const idle = [];
  while (idle.length < 28) idle.push(await openStalledConnection(alcove, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"));
  expect(getStatusAndDetail(await sendRequest(alcove, "/health"))).toEqual([503, "The studio has 28 connections open."]);
  idle.pop().destroy();
  await expect.poll(async () => (await sendRequest(alcove, "/health")).status).toBe(200);
  await alcove.stop("SIGTERM");
  expect(alcove.server.exitCode).toBe(0);
});

test("a tab that stops reading is disconnected, and other tabs receive every message", async ({ alcove }) => {
  await alcove.importFlat();
  const { socket } = await sendRequest(alcove, "/h/flat/live", { headers: UPGRADE_HEADERS });
  const [tab, agent] = [await Tab.open(alcove.url, "flat"), await Tab.open(alcove.url, "flat")];
  let receivedCount = 0;
  tab.socket.addEventListener("message", ({ data }) => (receivedCount += Number(data.startsWith('{"quiet"'))));
  agent.webmcp = true;
  for (let call = 0; call < 4000; call++) await agent.call("get_selection", { padding: "x".repeat(3900) });
  await once(socket.resume(), "close");
  await expect.poll(() => receivedCount).toBe(4000);
});

test("viewers cannot exhaust the editors' tab limit or rate limit", async ({ stopped: alcove }) => {
  await alcove.startHosted();
  await alcove.importFlat();
  const createLinkHeaders = async (...flags) => ({ cookie: `alcove-flat=${(await alcove.run("link", ...flags)).stdout.trim().split("/").at(-1)}` });
  const [view, edit] = [await createLinkHeaders(), await createLinkHeaders("--edit")];
  const viewers = [];
  while (viewers.length < 64) viewers.push(await Tab.open(alcove.url, "flat", view));
  expect(getStatusAndDetail(await sendRequest(alcove, "/h/flat/live", { headers: { ...UPGRADE_HEADERS, ...view } }))).toEqual([503, "This home is open in 64 tabs."]);

  const editor = await Tab.open(alcove.url, "flat", edit);
  const results = await Promise.all(viewers.flatMap((viewer) => Array.from({ length: 30 }, () => viewer.call("get_selection", {}))));
  expect(results.map(({ detail }) => detail)).toContain("That is more than 200 calls a second.");
  expect((await editor.call("update_home", { name: "Still mine" })).name).toBe("Still mine");
});
