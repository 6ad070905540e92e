import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";

import { FLAT_FIXTURE_PATH } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { expect, getLaunchOptions, test, callWebMcpTool } from "../support/test.js";
import { sendRequest, buildMcpRequest, ONE_PIXEL_PNG, openStalledConnection, UPGRADE_HEADERS } from "../support/wire.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const jsonHeaders = { "content-type": "application/json" };

async function getStatus(alcove, path, headers = {}, method = "GET", body = undefined) {
  const { status, socket } = await sendRequest(alcove, path, { headers, method, body });
  socket?.destroy();
  return status;
}

test("on loopback, cross-site and proxied requests are refused", async ({ alcove }) => {
  await alcove.importFlat();
  const requests = [["/h/flat"], ["/api/homes"], ["/h/flat/export/alcove"], ["/h/flat/live", UPGRADE_HEADERS], ["/mcp", {}, "POST"], ["/api/homes/flat", {}, "DELETE"]];
  const foreignHeaderSets = [
    { host: "studio.example" },
    { host: "localhost.example" },
    { origin: "https://studio.example" },
    { origin: "http://localhost:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
    { "x-forwarded-for": "192.0.2.1" },
  ];
  for (const [path, headers, method] of requests) {
    for (const foreignHeaders of foreignHeaderSets) expect(await getStatus(alcove, path, { ...headers, ...foreignHeaders }, method), path).toBe(403);
  }
  expect(await getStatus(alcove, "/h/flat/live", { ...UPGRADE_HEADERS, origin: alcove.url })).toBe(101);
  expect(await getStatus(alcove, "/api/admin", {}, "POST")).toBe(403);
  expect((await fetch(`${alcove.url}/h/flat`)).headers.get("content-security-policy")).toContain("default-src 'none'");

  const socket = await openStalledConnection(alcove, "GET /api/homes HTTP/1.0\r\nHost: localhost\r\n\r\n");
  expect(String(await once(socket, "data"))).toContain(" 403 ");
  socket.destroy();
});

test("hosted, each visitor has homes of their own, and links can be revoked", async ({ page, browser, stopped: alcove }) => {
  await alcove.startHosted("--log-json", "--open-to-visitors");
  await alcove.importFlat();
  await page.goto(alcove.url);
  const home = new URL(page.url()).pathname;
  expect((await (await page.request.get(`${alcove.url}/api/homes`)).json()).map(({ name }) => name)).toEqual(["Example flat"]);
  expect((await page.request.get(`${alcove.url}/h/flat`)).status()).toBe(404);
  expect((await callWebMcpTool(page, "create_home", { name: "Mine now", copy_of: "flat" })).error).toBe("not_found");
  for (const path of [home, `${home}/receipts`, `${home}/export/alcove`, `${home}/grants`]) expect(await getStatus(alcove, path)).toBe(404);
  expect(await getStatus(alcove, "/mcp", {}, "POST")).toBe(401);
  expect(await getStatus(alcove, "/health", { host: "balancer.example" })).toBe(200);

  await page.locator(".home-name").click();
  await page.getByText("Share", { exact: true }).click();
  const guests = {};
  for (const [index, role] of ["view", "edit"].entries()) {
    await page.getByRole("button", { name: `Make a link to ${role}` }).click();
    await expect(page.getByRole("button", { name: "Revoke" })).toHaveCount(index + 1);
    await expect(page.getByAltText("A QR code")).toBeVisible();
    const link = await page.getByRole("dialog").locator("pre").textContent();
    guests[role] = await browser.newPage();
    await guests[role].goto(link);
    expect(alcove.log).not.toContain(link.split("/").at(-1));
  }
  expect((await callWebMcpTool(guests.edit, "update_home", { name: "Ours" })).name).toBe("Ours");
  await expect(guests.view.locator(".home-name")).toContainText("Ours");

  await page.getByRole("button", { name: "Revoke" }).last().click();
  await expect(guests.edit.getByText("The link to this home was revoked").first()).toBeVisible();
  expect((await guests.edit.reload()).status()).toBe(404);
  expect((await guests.view.reload()).status()).toBe(200);
  await Promise.all(Object.values(guests).map((guest) => guest.close()));

  await alcove.stop("SIGTERM");
  expect(alcove.server.exitCode).toBe(0);
  expect(JSON.parse(alcove.log.trim().split("\n").at(-1)).fields.message).toBe("stopped");
});

test("an agent's token names it, keeps it to one home, and opens no page", async ({ page, stopped: alcove }) => {
  writeFileSync(join(alcove.data, "alcove.toml"), 'origin_trial = "trial"\n');
  await alcove.startHosted();
  await alcove.importFlat();
  await alcove.call("create_home", { name: "Other" });
  const token = (await alcove.run("link", "--agent", "Ada", "--home", "flat")).stdout.trim();
  const agent = await alcove.agent("Says it is someone else", { token });
  await agent("place_furniture", { kind: "chair", room: "living" });
  expect((await agent("get_history")).receipts[0].by).toBe("Ada");
  expect((await agent("list_homes")).homes.map(({ id }) => id)).toEqual(["flat"]);
  expect(await agent("get_scene_summary", { home: "other" })).toMatchObject({ error: "not_found", alternatives: ["flat"] });

  // Only the page's socket can answer a proposal.
  const bearer = { authorization: `Bearer ${token}` };
  expect(await getStatus(alcove, "/h/flat/export/svg", bearer)).toBe(200);
  expect(await getStatus(alcove, "/h/flat/live", { ...UPGRADE_HEADERS, ...bearer })).toBe(404);
  expect(await getStatus(alcove, "/h/flat/live", { ...UPGRADE_HEADERS, cookie: `alcove-flat=${token}` })).toBe(404);
  expect(await getStatus(alcove, `/s/${token}`)).toBe(404);

  const response = await page.goto((await alcove.run("link", "--operator")).stdout.trim());
  expect(response.headers()["origin-trial"]).toBe("trial");
  expect(await (await page.request.get(`${alcove.url}/api/homes`)).json()).toHaveLength(2);
});

test("an invited person signs in, gets a home of their own without the assistant, and signs out", async ({ page, stopped: alcove }) => {
  await alcove.startHosted();
  await page.goto((await alcove.run("people", "invite", "Ada")).stdout.trim());
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(/\/h\/example-flat-/);
  await callWebMcpTool(page, "update_home", { name: "Attic" });
  expect((await alcove.call("list_homes")).homes.map(({ name }) => name)).toEqual(["Attic"]);
  await page.getByRole("button", { name: "Assistant" }).click();
  await expect(page.getByText("only for this studio's operator")).toBeVisible();

  await page.locator(".home-name").click();
  await page.getByText("Share", { exact: true }).click();
  await page.getByRole("link", { name: "Sign out of this studio" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading")).toHaveText("You are signed out.");
  expect((await page.request.get(alcove.url)).status()).toBe(403);
});

/** A hosted studio with one visitor's home, and the request headers of each kind of client. */
async function createSharedHome(alcove) {
  await alcove.startHosted("--open-to-visitors");
  const [owner, other] = ["o", "x"].map((letter) => ({ cookie: `alcove=${letter.repeat(32)}` }));
  const postJson = async (path, body) => JSON.parse((await sendRequest(alcove, path, { headers: { ...owner, ...jsonHeaders }, body: JSON.stringify(body) })).text);
  const { id } = await postJson("/api/homes", { name: "Shared" });
  const createToken = async (role, name) => (await postJson(`/h/${id}/grants`, { role, name })).token;
  const createLinkHeaders = async (role, name) => ({ cookie: `${other.cookie}; alcove-${id}=${await createToken(role, name)}` });
  const createBearerHeaders = async (name) => ({ authorization: `Bearer ${await createToken("agent", name)}` });
  const clients = { owner, editor: await createLinkHeaders("edit", "Editor"), viewer: await createLinkHeaders("view", "Viewer"), agent: await createBearerHeaders("Agent"), other, stranger: {} };
  const revokeGrant = async (name) => {
    const { grants } = JSON.parse((await sendRequest(alcove, `/h/${id}/grants`, { headers: owner })).text);
    await sendRequest(alcove, `/h/${id}/grants/${grants.find((grant) => grant.name === name).id}`, { headers: owner, method: "DELETE" });
  };
  Object.assign(clients, { revokedLink: await createLinkHeaders("edit", "Old link"), revokedAgent: await createBearerHeaders("Old agent") });
  await revokeGrant("Old link").then(() => revokeGrant("Old agent"));
  return { id, clients, revokeGrant };
}

test("each route admits exactly its authorized clients", async ({ stopped: alcove }) => {
  const { id, clients } = await createSharedHome(alcove);
  await alcove.call("update_home", { home: id, north: 10 });
  const summary = buildMcpRequest("get_scene_summary", "{}");
  const routes = [
    ["GET", `/h/${id}`, "owner editor viewer agent"],
    ["GET", `/h/${id}/export/alcove`, "owner editor viewer agent"],
    ["GET", `/h/${id}/live`, "owner editor viewer", undefined, UPGRADE_HEADERS],
    ["POST", `/h/${id}/shop`, "owner editor viewer", "{}"],
    ["GET", `/h/${id}/photos`, "owner editor viewer agent"],
    ["DELETE", `/h/${id}/photos/none`, "owner editor"],
    ["GET", `/h/${id}/receipts`, "owner editor agent"],
    ["GET", `/h/${id}/receipts/1`, "owner editor agent"],
    ["GET", `/h/${id}/import`, "owner editor agent"],
    ["POST", `/h/${id}/import`, "owner editor", readFileSync(FLAT_FIXTURE_PATH)],
    ["POST", `/h/${id}/import/trace`, "owner", ONE_PIXEL_PNG, { "content-type": "image/png" }],
    ["POST", `/h/${id}/grants`, "owner", '{"role":"edit","name":""}'],
    ["DELETE", `/h/${id}/grants/none`, "owner"],
    ["POST", "/mcp", "agent", summary.body, summary.headers],
    ["POST", "/api/admin", "", '{"list_people":null}'],
    ["POST", "/api/shop/stores", "", '{"remove":{"store":"mine"}}'],
    ["POST", "/api/shop/import?name=mine", "", "Handle,Title\nchair,Chair\n"],
    ["DELETE", `/api/homes/${id}`, "owner"],
    ["GET", `/h/${id}/export/alcove`, ""],
    ["POST", `/api/homes/${id}/restore`, "owner"],
  ];
  for (const [name, headers] of Object.entries(clients)) {
    const lists = (await sendRequest(alcove, "/api/homes", { headers })).text + (await sendRequest(alcove, `/h/${id}/grants`, { headers })).text;
    expect([lists.includes("Shared"), lists.includes("Agent")], name).toEqual([["owner", "editor", "viewer"].includes(name), name === "owner"]);
  }
  for (const [method, path, allowed, body, extraHeaders] of routes) {
    const admitted = [];
    for (const [name, headers] of Object.entries(clients)) {
      if ((await getStatus(alcove, path, { ...jsonHeaders, ...headers, ...extraHeaders }, method, body)) < 400) admitted.push(name);
    }
    expect(admitted.join(" "), `${method} ${path}`).toBe(allowed);
  }
});

test("a viewer changes nothing by any tool, and neither sees the history nor writes in it", async ({ stopped: alcove }) => {
  const { id, clients } = await createSharedHome(alcove);
  const [owner, viewer] = [await Tab.open(alcove.url, id, clients.owner), await Tab.open(alcove.url, id, clients.viewer)];
  const received = { owner: [], viewer: [] };
  for (const [name, tab] of Object.entries({ owner, viewer })) tab.socket.addEventListener("message", ({ data }) => received[name].push(data));
  await owner.call("update_home", { name: "Renamed" });
  const { proposal } = await owner.call("propose_changes", { reason: "A secret reason", calls: [{ tool: "update_home", input: { north: 9 } }] });
  const { fingerprint } = JSON.parse(received.owner.findLast((message) => message.startsWith('{"stage"'))).stage.proposals[0];
  const before = await alcove.document(id);

  viewer.webmcp = true;
  viewer.socket.send(JSON.stringify({ decide: { id: 0, proposal, fingerprint, apply: true, reason: "" } }));
  for (const { name, annotations } of (await alcove.json("tools")).tools) {
    const { detail } = await viewer.call(name, {});
    const isForbidden = /^This link is for (looking|one home) only/.test(detail);
    // A viewer's photograph is not kept in the gallery.
    const changesData = !annotations.readOnlyHint && name !== "render_view";
    expect(isForbidden, `${name}: ${detail}`).toBe(changesData || ["get_history", "get_proposal"].includes(name));
  }
  expect((await owner.call("get_proposal", {})).status).toBe("open");
  expect(await alcove.document(id)).toEqual(before);
  expect(received.viewer.join()).toContain('"Renamed"');
  expect(received.viewer.join()).not.toMatch(/Renamed the home|secret reason/);
  expect(received.owner.join()).not.toContain('"quiet"');
  expect((await Tab.open(alcove.url, id, clients.viewer)).snapshot).toMatchObject({ history: [], stage: { proposals: [] } });
});

test("a link that was revoked stays so when an older backup is restored", async ({ stopped: alcove }) => {
  const { id, clients, revokeGrant } = await createSharedHome(alcove);
  const backup = join(alcove.data, "backup.db");
  await alcove.run("backup", backup);
  const getStatuses = () => Promise.all([clients.editor, clients.viewer, clients.agent].map((headers) => getStatus(alcove, `/h/${id}`, headers)));
  await revokeGrant("Editor");
  expect((await alcove.run("restore", backup)).code).toBe(0);
  expect(await getStatuses()).toEqual([404, 200, 200]);
  await revokeGrant("Agent");
  await alcove.stop();
  expect((await alcove.run("restore", backup)).code).toBe(0);
  await alcove.startHosted();
  expect(await getStatuses()).toEqual([404, 200, 404]);
});

test("on a home network, a link made at localhost opens from another device", async ({ stopped: alcove }) => {
  const ownAddresses = Object.values(networkInterfaces()).flat().filter(({ internal, family }) => !internal && family === "IPv4");
  test.skip(ownAddresses.length === 0, "This computer is on no network.");
  await alcove.start("--host", "0.0.0.0");
  await alcove.importFlat();
  const signedIn = await fetch((await alcove.run("link", "--operator")).stdout.trim(), { redirect: "manual" });
  const cookie = signedIn.headers.getSetCookie()[0].split(";")[0];
  const created = await sendRequest(alcove, "/h/flat/grants", { headers: { ...jsonHeaders, cookie }, body: '{"role":"view","name":""}' });
  const link = new URL(JSON.parse(created.text).url);
  expect(ownAddresses.map(({ address }) => address)).toContain(link.hostname);
  expect(await getStatus({ url: link.origin }, link.pathname)).toBe(303);
});
