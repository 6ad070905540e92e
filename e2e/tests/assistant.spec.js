import { API_KEY, MockModelServer } from "../support/model.js";
import { openPlan } from "../support/plan.js";
import { expect, getLaunchOptions, test as base } from "../support/test.js";

const test = base.extend({
  model: async ({}, use) => {
    const model = new MockModelServer();
    await use(model);
    model.stop();
    expect(model.violations).toEqual([]);
  },
});
test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

async function openChat(page, alcove) {
  await openPlan(page, await alcove.importFlat());
  await page.getByRole("button", { name: "Assistant" }).click();
}

async function sendMessage(page, message) {
  await page.getByLabel("Ask the assistant").fill(message);
  await page.keyboard.press("Enter");
}

const placeDeskCall = ["place_furniture", { kind: "desk", room: "bedroom", anchor: { wall: "north" } }];

test("without a model the panel says how to set one up", async ({ page, alcove }) => {
  await openChat(page, alcove);
  await expect(page.getByText("OPENAI_API_KEY")).toBeVisible();
});

test("the assistant edits through the registry, and can be stopped", async ({ page, stopped: alcove, model }) => {
  Object.assign(alcove.env, await model.start());
  await openChat(page, await alcove.start());
  model.script = [{ call: ["place_furniture", "{not json"] }, { call: placeDeskCall }, { text: "The desk is <b>in</b> the bedroom." }];
  await sendMessage(page, "Add a desk");
  await expect(page.getByRole("log")).toContainText("The desk is <b>in</b> the bedroom.");
  expect((await alcove.document()).items["desk-1"].at[1]).toBe(310);
  expect((await alcove.call("get_history")).receipts[0].by).toBe("Assistant");
  expect(JSON.parse(model.requests[1].input.at(-1).output).error).toBe("invalid");

  model.script = [{ text: "Let me think", call: placeDeskCall, stream: "hang" }];
  await sendMessage(page, "And another");
  await expect(page.getByRole("log")).toContainText("Let me think");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect.poll(() => model.abandonedStreamCount).toBe(1);
  expect(Object.keys((await alcove.document()).items)).toEqual(["desk-1"]);
});

test("the chat shows Markdown, refusals and pictures, and keeps the focus in every mode", async ({ page, stopped: alcove, model }) => {
  Object.assign(alcove.env, await model.start());
  await openChat(page, await alcove.start());
  const [log, input] = [page.getByRole("log"), page.getByLabel("Ask the assistant")];
  const planUrl = `${page.url().split("#")[0]}/export/svg`;
  model.script = [
    { call: ["place_furniture", { kind: "sofa", width_cm: 900, room: "bedroom" }] },
    { call: placeDeskCall },
    { call: ["focus_object", { object: "desk" }] },
    { call: ["set_mode", { mode: "shop" }] },
    { call: ["get_plan_image", {}] },
    { text: `**Done.**\n\n- Here is [the plan](${planUrl}).\n- <img src=x onerror=alert(1)>` },
  ];
  await page.getByRole("group", { name: "Suggestions" }).getByRole("button", { name: "Furnish the whole home" }).click();
  await expect(log.getByRole("listitem")).toHaveText(["Here is the plan.", "<img src=x onerror=alert(1)>"]);
  await expect(log.locator(".refused")).toHaveText([/^place furniture: refused\. ./]);
  await expect(log.getByRole("img")).toHaveCount(1);
  await expect(page.getByRole("button", { name: "Cart", exact: true })).toBeVisible();
  await expect(input).toBeFocused();
  await expect(page.getByRole("group", { name: "Suggestions" })).toContainText("Take a photo");
  const download = page.context().waitForEvent("request", (request) => request.url() === planUrl);
  await log.getByRole("link", { name: "the plan" }).click();
  await download;

  model.script = [{ text: "Gladly." }];
  await sendMessage(page, "Thanks");
  await expect(log).toContainText("Gladly.");
  await expect(input).toBeFocused();
  expect(JSON.stringify(model.requests.at(-1).input)).not.toContain("data:image");
});

test("a model without reasoning works, and is asked for encrypted reasoning only once", async ({ page, stopped: alcove, model }) => {
  Object.assign(alcove.env, await model.start());
  await openChat(page, await alcove.start());
  Object.assign(model, { hasReasoning: false, script: [{ call: placeDeskCall }, { text: "Done." }] });
  await sendMessage(page, "Add a desk");
  await expect(page.getByRole("log")).toContainText("Done.");
  expect(Object.keys((await alcove.document()).items)).toEqual(["desk-1"]);
  expect(model.requests.map((request) => "include" in request)).toEqual([true, false, false]);
});

test("each model error is reported by its cause, and changes nothing", async ({ page, stopped: alcove, model }) => {
  Object.assign(alcove.env, await model.start());
  await openChat(page, await alcove.start("--model-timeout", "5"));
  const errorCases = [
    [[{ refusal: "I cannot help." }], "The model declined: I cannot help."],
    [Array(4).fill({ error: [429, "rate_limit_exceeded"] }), "over its rate limit"],
    [[{ error: [429, "insufficient_quota"] }], "no credit left"],
    [[{ call: placeDeskCall, incomplete: "max_output_tokens" }], "was cut off"],
    [[{ error: [401, "invalid_api_key"] }], "refused the key"],
    [[{ error: [400, "invalid_request_error", "context_length_exceeded"] }], "context is too small"],
    [[{ streamError: ["invalid_request_error", "context_length_exceeded"] }], "context is too small"],
    [[{ streamError: ["insufficient_quota", "insufficient_quota"] }], "no credit left"],
    [[{ streamError: ["tokens", "rate_limit_exceeded"] }], "over its rate limit"],
    [[{ streamError: ["server_error"] }], "The model failed: server_error for the key [key]"],
    [[{ failure: "rate_limit_exceeded" }], "over its rate limit"],
    // llama.cpp's error format.
    [[{ error: [400, "exceed_context_size_error", 400] }], "context is too small"],
    [[{ error: [401, "authentication_error", 401] }], "refused the key"],
    [[{ call: placeDeskCall, stream: "drop" }], "was cut off"],
    [[{ stream: "hang" }], "said nothing for 5 seconds"],
  ];
  for (const [index, [script, message]] of errorCases.entries()) {
    model.script = script;
    if (index === 0) await sendMessage(page, "Add a desk");
    else await page.getByRole("button", { name: "Carry on" }).click();
    await expect(page.getByRole("log").locator(".error").nth(index)).toContainText(message);
  }
  expect((await alcove.document()).items).toEqual({});
  expect((await page.content()) + alcove.log).not.toContain(API_KEY);

  model.script = [{ call: placeDeskCall }, { text: "Done." }];
  await page.getByRole("button", { name: "Carry on" }).click();
  await expect(page.getByRole("log")).toContainText("Done.");
  expect(model.requests.at(-2).input).toEqual([{ role: "user", content: "Add a desk" }]);
  expect(Object.keys((await alcove.document()).items)).toEqual(["desk-1"]);
});
