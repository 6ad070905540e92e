// Lists the names that programs rely on, as observed on a running studio.
import { readFileSync } from "node:fs";

import { Tab } from "./tab.js";

/** @typedef {import("./alcove.js").Alcove} Alcove */

/** @param {string} name */
export const getFixtureUrl = (name) => new URL(`../fixtures/release-1/${name}`, import.meta.url);

/** @param {string} name */
export const readFixture = (name) => JSON.parse(readFileSync(getFixtureUrl(name), "utf8"));

/**
 * Flattens a JSON value to one `path: type` entry per leaf. Array elements share the path `[]`.
 * @param {unknown} value
 * @param {string} path
 * @returns {string[]}
 */
function listKeyPaths(value, path) {
  if (Array.isArray(value)) return value.flatMap((element) => listKeyPaths(element, `${path}[]`)).concat(`${path}: array`);
  if (value === null) return [];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, field]) => listKeyPaths(field, `${path}.${key}`));
}

/**
 * Flattens an input schema to its parameter paths and enum values.
 * @param {any} schema
 * @param {string} path
 * @returns {string[]}
 */
function listParameters(schema, path) {
  return [
    path,
    ...(schema.enum ?? []).map((/** @type {unknown} */ value) => `${path} = ${value}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => listParameters(field, `${path}.${name}`)),
    ...(schema.items ? listParameters(schema.items, `${path}[]`) : []),
  ];
}

/**
 * The flags, environment variables and subcommands that `--help` shows, recursively.
 * @param {Alcove} alcove
 * @param {string[]} command
 * @param {string[]} inherited Global options, which are listed only for the top level.
 * @returns {Promise<string[]>}
 */
async function listCommandLineNames(alcove, command = [], inherited = []) {
  const { stdout } = await alcove.run(...command, "--help");
  const options = (stdout.match(/(?<=^ +(-\w, )?)--[a-z-]+|(?<=\[env: )\w+/gm) ?? []).filter((name) => !inherited.includes(name));
  const subcommands = stdout.match(/^Commands:\n(.+\n)+/m)?.[0].match(/(?<=^ {2})(?!help)[a-z-]+/gm) ?? [];
  const prefix = ["alcove", ...command].join(" ");
  const names = [prefix, ...options.map((option) => `${prefix} ${option}`)];
  for (const name of subcommands) names.push(...(await listCommandLineNames(alcove, [...command, name], [...inherited, ...options])));
  return names;
}

/**
 * The conflicts of a home with too many for one result, which therefore has the keys of paging.
 * @param {Alcove} alcove
 */
async function getPagedConflicts(alcove) {
  const { home } = await alcove.call("create_home", { name: "Crowded" });
  const tab = await Tab.open(alcove.url, home);
  await tab.call("create_room", { width_cm: 400, depth_cm: 400, at: { x_cm: 0, y_cm: 0 } });
  for (let count = 0; count < 8; count++) await tab.call("place_furniture", { kind: "armchair", x_cm: 200, y_cm: 200 });
  const result = await tab.call("get_conflicts", { room: "all" });
  tab.socket.close();
  return result;
}

/**
 * Runs the calls of `calls.json` on a new furnished home, and returns the sorted names.
 * @param {Alcove} alcove
 */
export async function collectContract(alcove) {
  const { home } = await alcove.call("create_home", { name: "Contract", template: "two-bedroom" });
  const tab = await Tab.open(alcove.url, home);
  const results = [];
  for (const [tool, input, caller] of readFixture("calls.json")) {
    tab.webmcp = caller === "agent";
    const result = await tab.call(tool, input);
    results.push(...listKeyPaths(result, result.ok ? tool : `${tool}(${result.error})`));
  }
  tab.socket.close();
  results.push(...listKeyPaths(await getPagedConflicts(alcove), "get_conflicts"));
  /** @type {any[]} */
  const tools = /** @type {any} */ (await (await fetch(`${alcove.url}/api/tools`)).json());
  const parameters = tools.flatMap((tool) => [`${tool.name} in ${tool.group}`, ...listParameters(tool.inputSchema, tool.name)]);
  const toSortedSet = (/** @type {string[]} */ names) => [...new Set(names)].sort();
  return { results: toSortedSet(results), parameters: toSortedSet(parameters), commands: toSortedSet(await listCommandLineNames(alcove)) };
}
