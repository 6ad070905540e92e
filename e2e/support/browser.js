// The system's Chromium, and its native WebMCP.
import { execFileSync } from "node:child_process";

/** @returns {import("@playwright/test").LaunchOptions} */
export function getLaunchOptions({ webmcp = true, webgl = true } = {}) {
  return {
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [webmcp ? "--enable-features=WebMCP" : "--disable-features=WebMCP", ...(webgl ? [] : ["--disable-3d-apis"])],
  };
}

/**
 * Calls a tool as the browser's agent does, once the page has registered it.
 * @param {import("@playwright/test").Page} page
 * @param {string} name
 * @param {object} input
 * @returns {Promise<any>}
 */
export function callWebMcpTool(page, name, input = {}) {
  return page.evaluate(
    async ({ name, input }) => {
      const context = /** @type {any} */ (document).modelContext;
      for (let attempt = 0; attempt < 1200; attempt++) {
        const tool = (await context.getTools()).find((/** @type {{name: string}} */ tool) => tool.name === name);
        if (tool) return JSON.parse(await context.executeTool(tool, input));
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      throw new Error(`${name} was never registered`);
    },
    { name, input },
  );
}

/**
 * The names of the tools that the page has registered.
 * @param {import("@playwright/test").Page} page
 * @returns {Promise<string[]>}
 */
export function listRegisteredTools(page) {
  return page.evaluate(async () => {
    const tools = await /** @type {any} */ (document).modelContext.getTools();
    return tools.map((/** @type {{name: string}} */ tool) => tool.name);
  });
}
