// Runs the real binary on a temporary data directory.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export const binary = process.env.ALCOVE ?? fileURLToPath(new URL("../../target/release/alcove", import.meta.url));
export const FLAT_FIXTURE_PATH = fileURLToPath(new URL("../fixtures/flat.json", import.meta.url));

export class Alcove {
  data = mkdtempSync(join(tmpdir(), "alcove-"));
  url = "";
  log = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  server;
  /** A command that every process is started through, such as one that sets a limit. @type {string[]} */
  commandPrefix = [];
  /** @type {Client[]} */
  #clients = [];
  /** No test may reach a model that the developer has set up. @type {NodeJS.ProcessEnv} */
  env = {
    // An empty directory, so that no test downloads the OCR models.
    ALCOVE_MODELS: this.data,
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OPENAI_|ALCOVE_(?!MODELS))/.test(name))),
  };

  /**
   * Starts the server, on the port that it had before if it has run before.
   * @param {string[]} flags
   */
  async start(...flags) {
    const port = flags.includes("--port") ? [] : ["--port", this.url ? new URL(this.url).port : "0"];
    const [program, ...args] = [...this.commandPrefix, binary, "serve", "--data", this.data, ...port, ...flags];
    const server = spawn(program, args, { env: this.env });
    this.server = server;
    server.stderr.on("data", (text) => (this.log += text));
    for await (const line of createInterface({ input: server.stdout })) {
      this.url = line.split(" ").at(-1) ?? "";
      server.stdout.resume();
      return this;
    }
    throw new Error(`The server did not start: ${this.log}`);
  }

  /**
   * Starts the server with access control on. It is for invited people unless `flags` has --open-to-visitors.
   * @param {string[]} flags
   */
  async startHosted(...flags) {
    const port = await findFreePort();
    return this.start("--port", port, "--public-url", `http://localhost:${port}`, ...flags);
  }

  /** @param {NodeJS.Signals} signal */
  async stop(signal = "SIGKILL") {
    const server = this.server;
    if (server && server.exitCode === null && server.signalCode === null) {
      server.kill(signal);
      await once(server, "exit");
    }
  }

  async dispose() {
    await Promise.allSettled(this.#clients.map((client) => client.close()));
    await this.stop();
    rmSync(this.data, { recursive: true, force: true });
  }

  /**
   * Runs a command on this data directory.
   * @param {string[]} args
   * @returns {Promise<{code: number, stdout: string, stderr: string}>}
   */
  run(...args) {
    const [program, ...rest] = [...this.commandPrefix, binary, ...args, "--data", this.data];
    return new Promise((resolve) => {
      execFile(program, rest, { env: this.env, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
      );
    });
  }

  /**
   * Runs a command that must succeed, and gives the JSON that it prints.
   * @param {string[]} args
   * @returns {Promise<any>}
   */
  async json(...args) {
    const { code, stdout, stderr } = await this.run(...args);
    if (code !== 0) throw new Error(`alcove ${args.join(" ")}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /**
   * A tool call from the command line that must succeed.
   * @param {string} tool
   * @param {object} input
   */
  call(tool, input = {}) {
    return this.json("call", tool, JSON.stringify(input), "--yes");
  }

  /** The stored document of a home. */
  document(home = "flat") {
    return this.json("export", "--format", "alcove", "--home", home);
  }

  /** Imports a bare flat of our own as `flat`, and gives its page's address. */
  async importFlat() {
    return (await this.json("import", FLAT_FIXTURE_PATH, "--home", "Flat")).url;
  }

  /**
   * Connects the protocol's own TypeScript client, and gives a function that calls a tool.
   * @param {string} name
   * @param {{token?: string, url?: string}} options
   * @returns {Promise<(tool: string, input?: Record<string, unknown>) => Promise<any>>}
   */
  async agent(name, { token, url = this.url } = {}) {
    const client = new Client({ name, version: "1" });
    const requestInit = token ? { headers: { authorization: `Bearer ${token}` } } : {};
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }));
    this.#clients.push(client);
    return async (tool, input = {}) => {
      const { structuredContent, content } = await client.callTool({ name: tool, arguments: input });
      // A result with an image has its JSON only as text.
      return structuredContent ?? (content[0].type === "text" ? JSON.parse(content[0].text) : undefined);
    };
  }
}

/** A port on loopback that nothing listens on. */
export async function findFreePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return String(port);
}
