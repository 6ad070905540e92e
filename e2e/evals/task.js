// The eval format's matching, and what comes before and after a task.
import { readFileSync } from "node:fs";

import { FLAT_FIXTURE_PATH } from "../support/alcove.js";
import { Tab } from "../support/tab.js";

/**
 * @typedef {{tool: string, input: object, result?: object}} Step
 * @typedef {{functionName: string, arguments: object, result?: object}} Call
 * @typedef {{name: string, messages: {role: string, content: string}[], setup: Step[], expectedCall: Call[], outcome: Step[]}} Task
 */

/** @type {Task[]} */
export const tasks = JSON.parse(readFileSync(new URL("tasks.json", import.meta.url), "utf8"));

/** @type {Record<string, (value: any, wanted: any) => boolean>} */
const OPERATORS = {
  $pattern: (value, pattern) => new RegExp(pattern.replace("(?i)", ""), pattern.startsWith("(?i)") ? "i" : "").test(value),
  $contains: (value, part) => typeof value === "string" && value.includes(part),
  $gt: (value, limit) => value > limit,
  $gte: (value, limit) => value >= limit,
  $lt: (value, limit) => value < limit,
  $lte: (value, limit) => value <= limit,
  $type: (value, type) => (Array.isArray(value) ? "array" : typeof value) === type,
  $any: (value) => value !== undefined,
};

/**
 * Objects match as subsets, and arrays by length and position.
 * @param {any} value
 * @param {any} expected
 * @returns {boolean}
 */
export function matches(value, expected) {
  if (expected === null || typeof expected !== "object") return value === expected;
  if (Array.isArray(expected) && value?.length !== expected.length) return false;
  return Object.entries(expected).every(([key, part]) => (key in OPERATORS ? OPERATORS[key](value, part) : matches(value?.[key], part)));
}

/**
 * Makes a task's home, as the person would have left it. `checkOutcome` reads it back and lists what is not as it should be.
 * @param {import("../support/alcove.js").Alcove} alcove
 * @param {Task} task
 */
export async function prepareTask(alcove, task) {
  const { home, url } = await alcove.json("import", FLAT_FIXTURE_PATH, "--home", task.name);
  /** @param {Step[]} steps */
  async function runSteps(steps) {
    const tab = await Tab.open(alcove.url, home);
    const failures = [];
    for (const { tool, input, result: expected } of steps) {
      const result = await tab.call(tool, input);
      if (!matches(result, { ok: true, ...expected })) failures.push(`${tool} gave ${JSON.stringify(result)}, not ${JSON.stringify(expected)}`);
    }
    tab.socket.close();
    return failures;
  }
  const unprepared = await runSteps(task.setup);
  if (unprepared.length) throw new Error(`${task.name}: ${unprepared}`);
  return { url, checkOutcome: () => runSteps(task.outcome) };
}
