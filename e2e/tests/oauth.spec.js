import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import AxeBuilder from "@axe-core/playwright";

import { OAuthApp } from "../support/oauth.js";
import { expect, getLaunchOptions, test as base } from "../support/test.js";
import { buildMcpRequest, sendRequest, UPGRADE_HEADERS } from "../support/wire.js";

const test = base.extend({
  alcove: async ({ stopped }, use) => use(await stopped.startHosted("--open-to-visitors")),
  app: async ({ alcove }, use) => {
    const app = new OAuthApp(`${alcove.url}/mcp`);
    await use(app);
    await app.dispose();
  },
});

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const [OWNER, OTHER_VISITOR] = ["o", "x"].map((letter) => ({ cookie: `alcove=${letter.repeat(32)}` }));

async function postJson(url, headers, body) {
  return (await fetch(url, { method: "POST", headers: { ...headers, "content-type": "application/json" }, body: JSON.stringify(body) })).json();
}

const createHome = async (alcove, headers, name) => (await postJson(`${alcove.url}/api/homes`, headers, { name })).id;
const postForm = (url, fields, headers = {}) => fetch(url, { method: "POST", headers, body: new URLSearchParams(fields), redirect: "manual" });

/** Submits the consent form as the owner, and returns the URL that it redirects to. */
async function allowAccess(app, home) {
  return (await postForm(await app.beginSignIn(), { decision: "allow", home }, OWNER)).headers.get("location");
}

async function getMcpStatus(alcove, token) {
  const { headers, body } = buildMcpRequest("get_scene_summary", "{}");
  return (await fetch(`${alcove.url}/mcp`, { method: "POST", headers: { ...headers, authorization: `Bearer ${token}` }, body })).status;
}

async function requestTokens(alcove, app, fields) {
  const response = await postForm(`${alcove.url}/oauth/token`, { client_id: app.saved.client.client_id, resource: app.endpoint.href, ...fields });
  return { status: response.status, ...(await response.json()) };
}

test("the official client signs in: the person signs in, chooses a home, and later revokes the connection", async ({ page, alcove, app }) => {
  const createInvitation = async () => (await alcove.run("people", "invite", "Ada")).stdout.trim();
  const session = (await postForm(await createInvitation(), {})).headers.getSetCookie()[0].split(";")[0];
  const cabin = await createHome(alcove, { cookie: session }, "Cabin");
  await createHome(alcove, { cookie: session }, "Loft");
  await createHome(alcove, OTHER_VISITOR, "Somebody else's");

  await page.goto(await app.beginSignIn());
  await expect(page.getByRole("heading")).toHaveText("Sign in to connect Example chat.");
  await page.getByLabel("Your link").fill(` Here is your link: ${await createInvitation()}.`);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("heading")).toHaveText("You are invited to this Alcove studio.");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("heading")).toHaveText("Connect Example chat to a home?");
  await expect(page.locator("fieldset label")).toHaveText(["Loft", "Cabin"]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByLabel("Cabin").check();
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL(/\/callback\?/);
  expect(new URL(page.url()).searchParams.get("state")).toBe("some state");

  const agent = await app.finishSignIn(page.url());
  await agent("create_room", { name: "Den", width_cm: 400, depth_cm: 300 });
  expect(Object.keys((await alcove.document(cabin)).rooms)).toEqual(["den"]);
  expect((await agent("get_history")).receipts[0].by).toBe("Example chat");

  await page.goto(`${alcove.url}/h/${cabin}`);
  await page.locator(".studio.ready").waitFor();
  await page.locator(".home-name").click();
  await page.getByText("Connect an agent", { exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("Example chat");
  await page.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("button", { name: "Revoke" })).toHaveCount(0);
  const { access_token, refresh_token } = app.saved.tokens;
  expect(await getMcpStatus(alcove, access_token)).toBe(401);
  expect(await requestTokens(alcove, app, { grant_type: "refresh_token", refresh_token })).toMatchObject({ error: "invalid_grant" });
});

test("a wrong code, verifier, audience, redirect or client gets no token, and a code works once", async ({ alcove, app }) => {
  const home = await createHome(alcove, OWNER, "Cabin");
  const buildCodeFields = async () => {
    const code = new URL(await allowAccess(app, home)).searchParams.get("code");
    return { grant_type: "authorization_code", code, code_verifier: app.saved.verifier, redirect_uri: app.redirectUrl };
  };
  const otherClient = await postJson(`${alcove.url}/oauth/register`, {}, { redirect_uris: ["http://127.0.0.1/other"], token_endpoint_auth_method: "none" });
  const wrongFields = [
    [{ code: "0".repeat(64) }, "invalid_grant"],
    [{ code_verifier: "v".repeat(43) }, "invalid_grant"],
    [{ resource: `${alcove.url}/other` }, "invalid_target"],
    [{ redirect_uri: "http://127.0.0.1/other" }, "invalid_grant"],
    [{ client_id: otherClient.client_id }, "invalid_grant"],
  ];
  for (const [fields, error] of wrongFields) {
    expect(await requestTokens(alcove, app, { ...(await buildCodeFields()), ...fields }), JSON.stringify(fields)).toMatchObject({ status: 400, error });
  }
  const listGrants = async () => (await (await fetch(`${alcove.url}/h/${home}/grants`, { headers: OWNER })).json()).grants;
  expect(await listGrants()).toEqual([]);

  const fields = await buildCodeFields();
  const { access_token } = await requestTokens(alcove, app, fields);
  expect(await getMcpStatus(alcove, access_token)).toBe(200);
  expect(await listGrants()).toMatchObject([{ name: "Example chat", role: "agent" }]);
  expect(await requestTokens(alcove, app, fields)).toMatchObject({ error: "invalid_grant" });
  expect(await getMcpStatus(alcove, access_token)).toBe(401);
});

test("the consent page refuses a wrong audience, redirect or home, and a request without PKCE", async ({ alcove, app }) => {
  const [home, otherHome] = [await createHome(alcove, OWNER, "Cabin"), await createHome(alcove, OTHER_VISITOR, "Loft")];
  const url = await app.beginSignIn();
  const wrongParameters = { resource: `${alcove.url}/other`, redirect_uri: "http://127.0.0.1/other", code_challenge: "", code_challenge_method: "plain", client_id: "unknown" };
  for (const [name, value] of Object.entries(wrongParameters)) {
    const wrongUrl = new URL(url);
    wrongUrl.searchParams.set(name, value);
    expect((await postForm(wrongUrl, { decision: "allow", home }, OWNER)).status, name).toBe(400);
  }
  // A link to edit does not let its holder connect an agent.
  const { token } = await postJson(`${alcove.url}/h/${otherHome}/grants`, OTHER_VISITOR, { role: "edit", name: "" });
  for (const headers of [{}, OWNER, { cookie: `${OWNER.cookie}; alcove-${otherHome}=${token}` }]) {
    expect((await postForm(url, { decision: "allow", home: otherHome }, headers)).status).toBe(404);
  }
  expect((await postForm(url, { decision: "allow", home }, { ...OWNER, origin: "http://localhost:1" })).status).toBe(403);
  const denied = new URL((await postForm(url, { decision: "deny", home }, OWNER)).headers.get("location"));
  expect([denied.searchParams.get("error"), denied.searchParams.has("code")]).toEqual(["access_denied", false]);
  expect(await postJson(`${alcove.url}/oauth/register`, {}, { redirect_uris: ["http://app.test/callback"] })).toMatchObject({ error: "invalid_redirect_uri" });
});

test("an access token has the access of an agent's token, for one home and one audience", async ({ alcove, app }) => {
  const [home, otherHome] = [await createHome(alcove, OWNER, "Cabin"), await createHome(alcove, OWNER, "Loft")];
  const agent = await app.finishSignIn(await allowAccess(app, home));
  expect((await agent("list_homes")).homes.map(({ id }) => id)).toEqual([home]);
  expect(await agent("update_home", { home: otherHome, name: "Changed" })).toMatchObject({ error: "not_found" });
  expect(await agent("get_chat_view", { home: otherHome, has_plan: true })).toMatchObject({ error: "not_found" });
  expect((await agent("create_home", { name: "Another" })).ok).toBe(false);

  const { token } = await postJson(`${alcove.url}/h/${home}/grants`, OWNER, { role: "agent", name: "Plain" });
  const { access_token, refresh_token } = app.saved.tokens;
  const listStatuses = async (secret) => {
    const requests = [
      [`/h/${home}/export/alcove`],
      [`/h/${otherHome}/export/alcove`],
      [`/h/${home}/live`, { headers: UPGRADE_HEADERS }],
      [`/h/${home}/grants`, { headers: { "content-type": "application/json" }, body: '{"role":"edit","name":""}' }],
      [`/api/homes/${home}`, { method: "DELETE" }],
      [`/s/${secret}`],
    ];
    const getStatus = async ([path, options]) => (await sendRequest(alcove, path, { ...options, headers: { ...options?.headers, authorization: `Bearer ${secret}` } })).status;
    return Promise.all(requests.map(getStatus));
  };
  const statuses = await listStatuses(access_token);
  expect(statuses).toEqual(await listStatuses(token));
  expect(statuses.map((status) => status < 400)).toEqual([true, false, false, false, false, false]);
  expect(await getMcpStatus(alcove, refresh_token)).toBe(401);

  await alcove.stop();
  const stored = readdirSync(alcove.data, { withFileTypes: true }).filter((entry) => entry.isFile()).map(({ name }) => readFileSync(join(alcove.data, name), "latin1")).join();
  expect([access_token, refresh_token].filter((secret) => (stored + alcove.log).includes(secret))).toEqual([]);
  await alcove.start("--public-url", alcove.url);
  expect(await getMcpStatus(alcove, access_token)).toBe(200);
  await alcove.stop();
  await alcove.startHosted();
  expect([await getMcpStatus(alcove, access_token), await getMcpStatus(alcove, token)]).toEqual([401, 200]);
});

for (const method of ["client_secret_post", "client_secret_basic"]) {
  test(`a client that authenticates with ${method} signs in, and is refused without its secret`, async ({ alcove, app }) => {
    app.authenticationMethod = method;
    const agent = await app.finishSignIn(await allowAccess(app, await createHome(alcove, OWNER, "Cabin")));
    expect((await agent("get_scene_summary")).name).toBe("Cabin");
    const { refresh_token } = app.saved.tokens;
    expect(await requestTokens(alcove, app, { grant_type: "refresh_token", refresh_token })).toMatchObject({ error: "invalid_client" });
  });
}

test("the official client refreshes its token, and reuse of a spent refresh token ends the connection", async ({ alcove, app }) => {
  app.endpoint.search = "groups=read";
  await app.finishSignIn(await allowAccess(app, await createHome(alcove, OWNER, "Cabin")));
  const { refresh_token } = app.saved.tokens;
  app.saved.tokens.access_token = "expired";
  expect((await (await app.connect())("get_scene_summary")).name).toBe("Cabin");
  expect(app.saved.tokens.refresh_token).not.toBe(refresh_token);

  expect(await requestTokens(alcove, app, { grant_type: "refresh_token", refresh_token })).toMatchObject({ error: "invalid_grant" });
  expect(await getMcpStatus(alcove, app.saved.tokens.access_token)).toBe(401);
});
