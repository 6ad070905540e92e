// The base of the stand-ins other than the Shopify store. On its own it is a shop that serves `files`.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { fromJsonSchema } from "@modelcontextprotocol/client";

/** @typedef {{status?: number, headers?: Record<string, string>, body?: unknown}} Reply */

/**
 * Throws if `value` does not match `schema`.
 * @param {any} schema A JSON Schema.
 * @param {unknown} value
 * @param {string} label
 */
export async function assertValid(schema, value, label) {
  const { issues } = await fromJsonSchema(schema)["~standard"].validate(value);
  if (issues) throw new Error(`${label}: ${issues.map((issue) => issue.message).join("; ")}`);
}

export class StandInServer {
  url = "";
  /** Replies by path. They take precedence over `handleRequest`. @type {Record<string, Reply>} */
  files = {};
  /** The path and the query of each request. @type {string[]} */
  requests = [];
  /** The messages of the requests and replies that broke a schema. A test fails unless it is empty. @type {string[]} */
  violations = [];
  #server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", this.url);
    this.requests.push(url.pathname + url.search);
    /** @type {Reply} */
    let reply = { status: 400 };
    try {
      reply = this.files[url.pathname] ?? (await this.handleRequest(url, request.headers, await text(request)));
    } catch (error) {
      this.violations.push(String(error));
    }
    const isRawBody = typeof reply.body === "string" || Buffer.isBuffer(reply.body);
    response.writeHead(reply.status ?? 200, reply.headers).end(isRawBody ? reply.body : JSON.stringify(reply.body ?? {}));
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** @type {(url: URL, headers: import("node:http").IncomingHttpHeaders, body: string) => Promise<Reply>} */
  handleRequest = async () => ({ status: 404 });
}
