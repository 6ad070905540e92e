import { readFileSync, readdirSync } from "node:fs";

import { parse, validate } from "graphql";

import { allowStores, createErrorBody } from "../store/index.js";
import { VERSIONS, loadSchema } from "../store/schema.js";
import { test } from "../store/test.js";
import { expect } from "../support/test.js";

const list = async (alcove) => (await alcove.json("catalog", "list", "--json")).filter((product) => product.store !== "alcove");
const find = async (alcove, handle) => (await list(alcove)).find((product) => product.id.endsWith(`/${handle}`));
const refusal = async (alcove, ...args) => {
  const { code, stderr } = await alcove.run("catalog", ...args);
  expect(code, stderr).toBe(1);
  return stderr;
};

/** A connected store, with a sofa and a pouf in the cart. */
async function shopping(alcove, store) {
  await alcove.run("catalog", "connect", store.url);
  const [sofa, pouf] = [await find(alcove, "harbour-sofa"), await find(alcove, "cube-pouf")];
  await alcove.call("update_cart", { product: sofa.id });
  await alcove.call("update_cart", { product: pouf.id, quantity: 3 });
  const agent = await alcove.agent("Shopper");
  return { agent, cart: (await alcove.document()).cart, lines: [[store.getFirstVariant("harbour-sofa").id, 1], [store.getFirstVariant("cube-pouf").id, 3]] };
}

test("every query is valid in both versions of the schema, and an invented field is not", () => {
  const folder = new URL("../../catalog/src/sources/shopify/", import.meta.url);
  const read = (name) => readFileSync(new URL(name, folder), "utf8");
  const documents = readdirSync(folder).filter((name) => name.endsWith(".graphql") && name !== "variants.graphql").map(read);
  expect(documents).toHaveLength(3);
  for (const version of VERSIONS) {
    for (const document of documents.map((text) => (text.includes("...Variants") ? text + read("variants.graphql") : text))) {
      expect(validate(loadSchema(version), parse(document))).toEqual([]);
      expect(validate(loadSchema(version), parse(document.replaceAll(/.*# token/g, "")))).toEqual([]);
    }
    expect(validate(loadSchema(version), parse("{ products(first: 1) { nodes { width } } }"))).toHaveLength(1);
  }
});

test("a store syncs page by page without a token, gives metafields with one, and stays offline", async ({ alcove, store }) => {
  expect((await alcove.run("catalog", "connect", store.url)).stdout).toContain("Harbour Home has 70 products");
  expect(store.requests.filter((name) => name === "Products").length).toBeGreaterThan(3);
  expect((await find(alcove, "tide-rug")).variants.map((rug) => rug.width_cm)).toEqual(Array.from({ length: 45 }, (_, step) => 100 + step * 5));
  expect(await find(alcove, "harbour-sofa")).toMatchObject({ kind: "sofa", width_cm: 198, price: "749.90", currency: "EUR", package_cm: [200, 70, 50] });
  expect((await find(alcove, "beacon-sideboard")).width_cm).toBeNull();
  await alcove.call("correct_product", { product: "Mystery sofa", width_cm: 180, depth_cm: 88 });

  await alcove.run("catalog", "connect", store.url, "--token", store.token);
  store.stop();
  await alcove.stop();
  expect(await find(alcove, "beacon-sideboard")).toMatchObject({ width_cm: 150, depth_cm: 42, height_cm: 78, size_from: "metafield" });
  expect(await find(alcove, "mystery-sofa")).toMatchObject({ width_cm: 180, height_cm: null, size_from: "person" });
  expect(await refusal(alcove, "sync", "Harbour Home")).toContain("could not be reached");
  expect(await list(alcove)).toHaveLength(70);
});

test("each refusal names its cause and keeps the catalogue", async ({ alcove, store }) => {
  await alcove.run("catalog", "connect", store.url);
  for (const [fault, message] of [
    [{ status: 402, body: { errors: "Payment Required" } }, "frozen"],
    [{ status: 423, body: { errors: "Locked" } }, "locked"],
    [{ status: 404, body: "<html>" }, "no Shopify store"],
    [{ status: 430 }, "robot"],
    [{ status: 400, body: { errors: { query: "Required parameter missing" } } }, "Required parameter missing"],
    [{ body: createErrorBody("SHOP_INACTIVE") }, "closed"],
    [{ status: 429, headers: { "retry-after": "0" }, times: 10 }, "fewer requests"],
    [{ status: 429, headers: { "retry-after": "3600" } }, "in 60 minutes"],
    [{ status: 403, body: { errors: "Forbidden" } }, "Shopify has blocked"],
    [{ status: 403, body: "<html>Just a moment...</html>" }, "firewall"],
    [{ status: 503, body: "<html>", times: 3 }, "not answering"],
  ]) {
    store.faults = [fault];
    expect(await refusal(alcove, "sync", "Harbour Home")).toContain(message);
  }
  expect(await refusal(alcove, "connect", store.url, "--token", "wrong")).toContain("refused the token");
  store.password = true;
  expect(await refusal(alcove, "connect", store.url)).toContain("behind a password");
  expect(await list(alcove)).toHaveLength(70);

  store.token = "shpat_0123456789abcdef";
  store.products.pop();
  store.faults = [{ body: createErrorBody("THROTTLED") }, { body: createErrorBody("INTERNAL_SERVER_ERROR") }, { body: createErrorBody("ACCESS_DENIED") }];
  expect((await alcove.run("catalog", "connect", store.url, "--token", store.token)).stdout).toContain("69 products");
});

test("a sync that its caller abandons stops, and keeps nothing", async ({ alcove, store }) => {
  store.faults = [{ operation: "MoreVariants", status: 429, headers: { "retry-after": "3" } }];
  const caller = new AbortController();
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ connect: { domain: store.url } }) };
  const connecting = fetch(`${alcove.url}/api/shop/stores`, { ...request, signal: caller.signal }).catch(() => {});
  await expect.poll(() => store.requests, { intervals: [10] }).toContain("MoreVariants");
  caller.abort();
  await connecting;
  await new Promise((resolve) => setTimeout(resolve, 3500));
  expect(store.requests).toEqual(["Products", "Products", "MoreVariants"]);
  expect(await list(alcove)).toEqual([]);
});

test("an address that the operator has not named is never asked, even by a redirect or for a photo", async ({ alcove, store, other }) => {
  expect(await refusal(alcove, "connect", other.url)).toContain("not a public HTTPS address");
  store.faults = [{ status: 307, headers: { location: `${other.url}/api/2026-10/graphql.json` } }];
  expect(await refusal(alcove, "connect", store.url, "--token", store.token)).toContain("not a public HTTPS address");
  store.products[1].photo = `${other.url}/photo.png`;
  store.faults = [{ operation: "/pouf.glb", status: 302, headers: { location: `${other.url}/pouf.glb` } }];
  await alcove.run("catalog", "connect", store.url);
  const picture = async (handle) => (await fetch(`${alcove.url}/api/shop/picture?product=${(await find(alcove, handle)).id}`)).headers.get("content-type");
  expect([await picture("harbour-sofa"), await picture("grand-sofa")]).toEqual(["image/jpeg", "image/jpeg"]);
  expect((await alcove.call("place_furniture", { product: "Cube pouf", room: "living" })).note).toContain("could not be fetched");
  expect(store.requests).toContain("/photo.png");
  expect(other.requests).toEqual([]);
});

test("a merchant's model is used at the listed size, and a damaged one falls back and says so", async ({ alcove, store }) => {
  await alcove.run("catalog", "connect", store.url);
  await alcove.call("place_furniture", { product: "Cube pouf", room: "living" });
  expect((await alcove.call("place_furniture", { product: "Torn pouf", room: "living" })).note).toContain("3D model is damaged");
  const { items } = await alcove.document();
  expect(items["pouf-1"].size).toEqual({ width: 500, depth: 500, height: 400 });
  expect((await fetch(`${alcove.url}/files/${items["pouf-1"].shape.model}`)).status).toBe(200);
  expect(items["pouf-2"].shape?.model).toBeUndefined();
});

test("a lost answer, an outage and calls at once never double a line", async ({ alcove, store }) => {
  const { agent, cart, lines } = await shopping(alcove, store);
  store.faults = [{ operation: "AddLines", executes: true, disconnects: true }];
  const answers = await Promise.all([agent("get_checkout_link"), agent("get_cart"), agent("get_checkout_link")]);
  expect(answers[0].links).toMatchObject([{ name: "Harbour Home", subtotal: "929.90 EUR" }]);
  expect(store.carts).toHaveLength(1);
  expect(store.lines).toEqual(lines);

  store.carts = [];
  store.faults = [{ operation: "AddLines", executes: true, status: 502, body: "Bad gateway" }];
  expect((await agent("get_checkout_link")).notices).toMatchObject([{ kind: "cart_expired" }]);
  expect(store.lines).toEqual(lines);

  store.faults = [{ status: 423, body: { errors: "Locked" }, times: 2 }];
  expect(await agent("get_checkout_link")).toMatchObject({ error: "unavailable", detail: expect.stringContaining("locked") });
  expect(await agent("get_cart")).toMatchObject({ total: ["929.90 EUR"], notices: [{ kind: "store_unavailable" }], lines: [{}, {}] });
  expect((await alcove.document()).cart).toEqual(cart);

  await alcove.call("update_cart", { action: "remove", line: "line-1" });
  await agent("get_checkout_link");
  expect(store.lines).toEqual(lines.slice(1));
});

test("a changed price, a lowered quantity and a sold-out line are told, and the lines are kept", async ({ alcove, store }) => {
  const { agent, cart } = await shopping(alcove, store);
  const [sofa, pouf] = [store.getFirstVariant("harbour-sofa"), store.getFirstVariant("cube-pouf")];
  const told = async () => (await agent("get_checkout_link")).notices.map((notice) => notice.detail);
  [sofa.price, pouf.stock] = ["779.0", 2];
  expect(await told()).toEqual(["Harbour sofa (Green) now costs €779. It was €749.90.", "Cube pouf: the store can sell 2 of the 3 you want."]);
  expect((await agent("get_cart")).total).toEqual(["899 EUR"]);
  [sofa.price, pouf.stock] = ["749.90", 0];
  expect(await told()).toEqual(["Cube pouf is sold out, so the checkout leaves it out."]);
  [pouf.stock, pouf.isRegionLocked] = [9, true];
  expect((await told())[0]).toContain("not sold in your country");
  [pouf.isRegionLocked, pouf.increment, store.carts] = [false, 4, []];
  expect((await told())[1]).toContain("Sold in fours");
  expect(store.lines).toEqual([[sofa.id, 1]]);
  expect((await alcove.document()).cart).toEqual(cart);

  sofa.price = "700";
  expect((await alcove.call("update_cart", { action: "accept_changes" })).cart).toMatchObject({ count: 1, total: ["700 EUR"] });
  sofa.stock = 0;
  expect((await agent("get_checkout_link")).detail).toContain("sold out");
});

test("neither the token nor the cart's key reaches a result, the log or an export", async ({ alcove, store }) => {
  const { agent, lines } = await shopping(alcove, store);
  const seen = [await alcove.run("catalog", "connect", store.url, "--token", store.token)];
  store.keyInCheckout = true;
  const link = await agent("get_checkout_link");
  expect(link.links[0].url).toBe(`${store.url}/cart/${lines.map((line) => line.join(":")).join(",")}`);
  store.faults = [{ body: createErrorBody("BAD", `No cart gid://shopify/Cart/a?key=${store.keys[0]} for ${store.token}`) }];
  seen.push(link, await agent("get_cart"), await agent("get_history"), await alcove.document(), await list(alcove), alcove.log);
  seen.push(await alcove.run("export", "--format", "csv"), await (await fetch(`${alcove.url}/api/shop/stores`)).text());
  for (const secret of [store.token, ...store.keys]) expect(JSON.stringify(seen)).not.toContain(secret);
});

test("two stores give two links, and their currencies are never added", async ({ stopped: alcove, store, other }) => {
  [other.name, other.currency] = ["Quay Goods", "GBP"];
  allowStores(alcove, [store, other]);
  await alcove.importFlat();
  for (const { url } of [store, other]) await alcove.run("catalog", "connect", url);
  for (const { id } of (await list(alcove)).filter((product) => product.title === "Cube pouf")) await alcove.call("update_cart", { product: id });
  const budget = await alcove.call("set_budget", { amount: 100, currency: "GBP" });
  expect([budget.total.toSorted(), budget.remaining]).toEqual([["60 EUR", "60 GBP"], "40 GBP"]);
  const { links } = await alcove.call("get_checkout_link");
  expect(links.map((link) => new URL(link.url).origin).toSorted()).toEqual([store.url, other.url].toSorted());

  allowStores(alcove, [store, other], 'country = "ch"');
  await alcove.run("catalog", "sync", "Quay Goods");
  expect((await list(alcove)).filter((product) => product.title === "Cube pouf").map((pouf) => pouf.currency).toSorted()).toEqual(["CHF", "EUR"]);
  expect((await alcove.call("get_cart")).total).toEqual(["240 CHF"]);
});

test("one command checks a store, and keeps nothing", async ({ alcove, store }) => {
  const { stdout } = await alcove.run("catalog", "check", store.url);
  expect(stdout).toMatch(/Products: 70 .*\nPhoto: read\nModel: read\nCart: 1 × Harbour sofa, €749.90\nCheckout: http/);
  expect(await list(alcove)).toEqual([]);
});
