// The MCP App. The `page` fixture fails a test if the browser logs a violation of the content security policy.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { test as base } from "../store/test.js";
import { binary } from "../support/alcove.js";
import { ChatHost } from "../support/chat-host.js";
import { Tab } from "../support/tab.js";
import { expect, getLaunchOptions } from "../support/test.js";

const test = base.extend({
  chat: async ({ page, alcove }, use) => {
    const client = new Client({ name: "Ada", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", alcove.url)));
    await use(await new ChatHost(page, client).start());
    await client.close();
  },
});

test.use({ launchOptions: getLaunchOptions({ webgl: false }), viewport: { width: 720, height: 900 } });

const getButton = (chat, name) => chat.view.getByRole("button", { name, exact: true });
const undoLastChange = async (alcove) => alcove.call("undo", { receipt: (await alcove.call("get_history")).receipts[0].receipt });
const countItems = async (alcove) => Object.keys((await alcove.document()).items).length;

test("after a change the chat shows the plan and its conflicts, and a fix is one undo step", async ({ chat, alcove }) => {
  const url = `${alcove.url}/h/flat`;
  await alcove.call("update_room", { room: "living", name: "<b>Living</b> & co" });
  await chat.showCall("place_furniture", { kind: "sofa", x_cm: 250, y_cm: 180 });
  await expect(chat.view.getByRole("heading", { level: 1 })).toContainText("sofa");
  await expect(chat.view.getByRole("img", { name: "Plan of <b>Living</b> & co" })).toBeVisible();
  await expect(chat.view.locator(".mark.changed")).toHaveCount(1);
  await expect(chat.view.locator("b")).toHaveCount(0);
  await expect(chat.view.getByText("No conflicts.")).toBeVisible();
  await getButton(chat, "Open the studio").click();
  await expect.poll(() => chat.openedLinks).toEqual([url]);

  await (await Tab.open(alcove.url, "flat")).call("place_furniture", { kind: "chest", x_cm: 250, y_cm: 180 });
  const before = (await alcove.document()).items;
  await chat.showCall("get_plan_image");
  await expect(chat.view.locator(".note.error").first()).toContainText("sofa");
  await expect(chat.view.locator(".mark.error")).toHaveCount(2);
  await getButton(chat, "Fix").first().dblclick();
  await expect(chat.view.locator(".note.error")).toHaveCount(0);
  expect((await alcove.call("get_conflicts")).conflicts.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(chat.modelContext).toContain("fixed conflict");
  await undoLastChange(alcove);
  expect((await alcove.document()).items).toEqual(before);

  await chat.showCall("move_furniture", { item: "piano", dx_cm: 5 });
  await expect(chat.view.locator(".note.error")).toContainText(/^Refused: .*piano/);
});

test("the chat shows the level that changed, and the person can look at another", async ({ chat, alcove }) => {
  const groundName = Object.values((await alcove.document()).levels)[0].name;
  await alcove.call("edit_level", { add: "above", copy_walls: true, name: "Loft" });
  const [room] = Object.entries((await alcove.document()).rooms).find(([id]) => !["living", "bedroom"].includes(id));
  await alcove.call("update_room", { room, name: "Studio" });
  await chat.showCall("add_opening", { room, wall: "north", kind: "window" });
  await expect(chat.view.locator("svg.plan")).toContainText("Studio");
  await getButton(chat, groundName).click();
  await expect(chat.view.locator("svg.plan")).toContainText("Bedroom");
  await expect(getButton(chat, "Loft")).toBeVisible();
});

test("the person chooses a layout, but not one that was drawn for an earlier home", async ({ chat, alcove }) => {
  const { layouts } = await chat.showCall("preview_layouts", { room: "bedroom" });
  await expect(chat.view.locator(".card svg")).toHaveCount(layouts.length);
  await alcove.call("update_home", { north: 10 });
  await getButton(chat, "Use this layout").nth(1).click();
  await expect(chat.view.getByRole("alert")).toContainText("The home has changed");
  expect(await countItems(alcove)).toBe(0);

  await getButton(chat, "Use this layout").nth(1).click();
  await expect(getButton(chat, "Other layouts")).toBeVisible();
  const chosen = (await alcove.document()).items;
  await undoLastChange(alcove);
  await alcove.call("arrange_room", { room: "bedroom", layout: 2 });
  const listPoses = (items) => Object.values(items).map(({ kind, at, angle }) => [kind, at, angle].join()).sort();
  expect(listPoses(chosen)).toEqual(listPoses((await alcove.document()).items));
});

test("the person chooses one of a kitchen's layouts", async ({ chat, alcove }) => {
  await chat.showCall("plan_kitchen", { room: "living", preview: true });
  await expect(chat.view.locator(".card svg").first()).toBeVisible();
  expect(await countItems(alcove)).toBe(0);
  await getButton(chat, "Use this layout").first().click();
  await expect(getButton(chat, "Other layouts")).toBeVisible();
  expect(JSON.stringify((await alcove.document()).items)).toContain("kitchen");
});

test("a product card leads to a preview, and the cart to the shop's checkout", async ({ chat, alcove, store }) => {
  await alcove.run("catalog", "connect", store.url);
  await chat.showCall("search_catalog", { category: "sofa", room: "living", fits_wall: "north", max_price: 800 });
  const card = chat.view.locator(".card", { hasText: "Harbour sofa" });
  await expect(card).toContainText("€749.90");
  await expect(card).toContainText(/\d cm to spare/);
  expect(await card.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBeGreaterThan(0);
  await card.getByRole("button").click();
  await expect(chat.view.getByRole("heading", { level: 1 })).toContainText("Harbour sofa");
  expect(await countItems(alcove)).toBe(0);
  await getButton(chat, "Keep it").click();
  await expect.poll(() => countItems(alcove)).toBe(1);

  await alcove.call("update_cart", { item: "sofa-1" });
  await chat.showCall("get_checkout_link");
  await getButton(chat, "Check out").click();
  await expect.poll(() => chat.openedLinks.length).toBe(1);
  expect(await (await fetch(chat.openedLinks[0])).text()).toBe(`Checkout: 1 x ${store.products[0].variants[0].id}`);
});

test("an earlier message cannot keep a later preview", async ({ chat, alcove }) => {
  await chat.showCall("preview_in_room", { product: "dune-sofa-3", room: "living" });
  await expect(getButton(chat, "Keep it")).toBeVisible();
  await alcove.call("preview_in_room", { product: "tarn-loveseat", room: "living" });
  await getButton(chat, "Keep it").click();
  await expect(chat.view.getByRole("alert")).toContainText("replaced");
  expect(await countItems(alcove)).toBe(0);
});

test("a proposal is drawn, and only the studio can apply it", async ({ chat, alcove }) => {
  const url = `${alcove.url}/h/flat`;
  const calls = [{ tool: "place_furniture", input: { kind: "bed", room: "bedroom" } }];
  await chat.showCall("propose_changes", { reason: "A bed for guests", calls });
  await expect(chat.view.getByRole("heading", { level: 1 })).toHaveText("A bed for guests");
  await expect(chat.view.locator(".mark.changed")).toHaveCount(1);
  await expect(chat.view.getByRole("button")).toHaveText(["Open the studio", "Whole floor", "Review it in the studio"]);
  await getButton(chat, "Review it in the studio").click();
  await expect.poll(() => chat.openedLinks).toEqual([url]);
  expect(await countItems(alcove)).toBe(0);
});

test("over standard input, with no server, it shows a photograph and then the plan", async ({ page, stopped: alcove }) => {
  await alcove.importFlat();
  const client = new Client({ name: "Ada", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", "--data", alcove.data] }));
  const chat = await new ChatHost(page, client).start();
  await chat.showCall("render_view", { room: "bedroom", quality: "draft", width: 320 }, "dark");
  const photo = chat.view.getByRole("img", { name: "A photograph of the room" });
  expect(await photo.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBeGreaterThan(300);
  await expect(chat.view.locator("html")).toHaveAttribute("data-theme", "dark");
  await getButton(chat, "Show the plan").click();
  await expect(chat.view.getByRole("img", { name: /^Plan of/ })).toBeVisible();
  await client.close();
});

test("over standard input, with no server, the studio's link starts one that ends with the session", async ({ page, stopped: alcove }) => {
  await alcove.importFlat();
  const client = new Client({ name: "Ada", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", "--data", alcove.data, "--port", "0"] }));
  const chat = await new ChatHost(page, client).start();
  await chat.showCall("propose_changes", { reason: "A bed for guests", calls: [{ tool: "place_furniture", input: { kind: "bed", room: "bedroom" } }] });
  await getButton(chat, "Review it in the studio").click();
  await expect.poll(() => chat.openedLinks.length).toBe(1);
  await getButton(chat, "Open the studio").click();
  const [url] = chat.openedLinks;
  await expect.poll(() => chat.openedLinks).toEqual([url, url]);

  const studio = await page.context().newPage();
  await studio.goto(url);
  await expect(studio.getByText("A bed for guests").first()).toBeVisible();
  await studio.close();
  expect((await client.callTool({ name: "place_furniture", arguments: { kind: "sofa", room: "living" } })).isError).toBeFalsy();
  await client.close();
  await expect(fetch(url)).rejects.toThrow();
  expect(await countItems(alcove)).toBe(1);
});
