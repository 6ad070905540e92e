// The files in fixtures/release-1 were written by release 0.1.0. They are never regenerated.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { collectContract, getFixtureUrl, readFixture } from "../support/contract.js";
import { Tab } from "../support/tab.js";
import { expect, test } from "../support/test.js";

const expected = readFixture("expected.json");
const restoreRelease = (alcove) => cpSync(getFixtureUrl("data"), alcove.data, { recursive: true });

test("released commands, parameters, enum values and result keys still exist", async ({ alcove }) => {
  const actual = await collectContract(alcove);
  const missing = Object.entries(readFixture("contract.json")).flatMap(([section, names]) =>
    names.filter((name) => !actual[section].includes(name)),
  );
  expect(missing).toEqual([]);
});

test("released configuration keys are accepted", async ({ stopped: alcove }) => {
  const configuration = `
    port = 7878
    host = "127.0.0.1"
    public_url = "https://plan.example.com"
    origin_trial = "token"
    log_json = true
    model = "local"
    model_cap = 5
    model_timeout = 9
    openai_api_key = "key"
    openai_base_url = "http://127.0.0.1:9/v1"
    [shop]
    api_version = "2026-10"
    country = "DE"
    language = "DE"
    metafields = ["custom.size"]
    allow = []
  `;
  writeFileSync(join(alcove.data, "alcove.toml"), configuration);
  const { url } = await alcove.call("create_home", { name: "Configured" });
  expect(url).toBe("https://plan.example.com/h/configured");
});

test("a released database keeps its document, history, proposals, preview and bin", async ({ stopped: alcove }) => {
  restoreRelease(alcove);
  await alcove.start();
  expect(await alcove.document()).toMatchObject({ ...expected.document, alcove: 2 });
  expect(await (await fetch(`${alcove.url}/h/flat/receipts`)).json()).toMatchObject(expected.receipts);
  const homes = await (await fetch(`${alcove.url}/api/homes`)).json();
  expect(homes.filter((home) => home.deleted).map((home) => home.name)).toEqual(["Binned"]);

  const agent = await alcove.agent("Planner");
  for (const [proposal, status] of Object.entries(expected.verdicts)) {
    expect((await agent("get_proposal", { home: "flat", proposal })).status).toBe(status);
  }
  const retried = await agent("update_item", { home: "flat", item: "bed-1", name: "Our bed", call_id: "rename-bed" });
  expect([retried.receipt, (await alcove.document()).items["bed-1"].name]).toEqual([24, "Applied bed"]);

  const tab = await Tab.open(alcove.url, "flat");
  const [{ id: proposal, fingerprint }] = tab.snapshot.stage.proposals;
  tab.socket.send(JSON.stringify({ decide: { id: 0, proposal, fingerprint, apply: true, reason: "" } }));
  await expect.poll(async () => (await alcove.document()).items["bed-1"].name).toBe("Proposed bed");
  expect((await tab.call("confirm_preview", {})).item).toMatchObject({ name: "Beacon sideboard", width_cm: 150 });

  for (let step = 0; step < 40 && (await tab.call("undo", {})).ok; step++);
  const bare = await alcove.document();
  expect([bare.items, bare.cart, bare.variants, Object.keys(bare.rooms)]).toEqual([{}, {}, {}, ["bedroom", "living"]]);
  tab.socket.close();
});

test("a released database keeps its catalogs, corrections and files", async ({ stopped: alcove }) => {
  restoreRelease(alcove);
  await alcove.start();
  const products = await alcove.json("catalog", "list", "--json");
  expect(products.filter((product) => product.store !== "alcove")).toMatchObject(expected.products);

  const model = Object.values(expected.document.items).find((item) => item.shape?.model).shape.model;
  for (const hash of [model, expected.document.levels.ground.underlay.file]) {
    expect((await fetch(`${alcove.url}/files/${hash}`)).status).toBe(200);
  }
});

test("released links, tokens and visitor cookies still grant access", async ({ stopped: alcove }) => {
  restoreRelease(alcove);
  await alcove.startHosted();
  const getStatus = async (path, cookie) => (await fetch(alcove.url + path, { headers: { cookie } })).status;
  const { visitor, tokens } = expected;
  expect([await getStatus(visitor.path, visitor.cookie), await getStatus("/h/flat", visitor.cookie)]).toEqual([200, 404]);
  for (const role of ["view", "edit"]) expect(await getStatus("/h/flat", `alcove-flat=${tokens[role]}`)).toBe(200);
  const agent = await alcove.agent("Planner", { token: tokens.agent });
  expect((await agent("find_objects", { kind: "bed" })).items).toMatchObject([{ name: "Applied bed" }]);
});
