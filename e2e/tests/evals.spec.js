import { matches, prepareTask, tasks } from "../evals/task.js";
import { expect, getLaunchOptions, test, callWebMcpTool } from "../support/test.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

test("the matcher tells a miss from a match", () => {
  const value = { a: [1, { b: "Oak" }], c: 2 };
  expect(matches(value, { a: [{ $lt: 2 }, { b: { $pattern: "(?i)^oak" } }] })).toBe(true);
  for (const expected of [{ a: [1] }, { c: { $gt: 2 } }, { d: { $any: true } }, { c: "2" }]) expect(matches(value, expected)).toBe(false);
});

for (const kind of new Set(tasks.map(({ name }) => name.split(":")[0]))) {
  test(`the ${kind} evals' reference calls give the right homes`, async ({ page, alcove }) => {
    test.setTimeout(600_000);
    for (const task of tasks.filter(({ name }) => name.startsWith(kind))) {
      const { url, checkOutcome } = await prepareTask(alcove, task);
      await page.goto(url);
      for (const call of task.expectedCall) {
        const result = await callWebMcpTool(page, call.functionName, call.arguments);
        expect.soft(matches(result, { ok: true, ...call.result }), `${task.name}: ${JSON.stringify(result)}`).toBe(true);
      }
      expect.soft(await checkOutcome(), task.name).toEqual([]);
    }
  });
}
