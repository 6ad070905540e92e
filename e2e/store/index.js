// A stand-in Shopify store. It executes the published schema, so it cannot accept an invented field.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import { execute, parse, validate } from "graphql";

import { createResolvers } from "./resolvers.js";
import { VERSIONS, analyzeQuery, loadSchema } from "./schema.js";
import { createProducts, createGlb, createPng } from "./fixtures.js";

/**
 * An injected response. `executes` runs the request first, and `disconnects` closes the socket without responding.
 * @typedef {{operation?: string, times?: number, status?: number, body?: unknown, headers?: Record<string, string>, executes?: boolean, disconnects?: boolean}} Fault
 */

/** @param {string} code */
export const createErrorBody = (code, message = code) => ({ errors: [{ message, extensions: { code } }] });

export class Store {
  url = "";
  name = "Harbour Home";
  currency = "EUR";
  products = createProducts();
  /** @type {import("./resolvers.js").Cart[]} */
  carts = [];
  /** Every cart key that was ever issued. @type {string[]} */
  keys = [];
  token = "0123456789abcdef0123456789abcdef";
  password = false;
  keyInCheckout = false;
  /** Requests after this many are never answered. */
  maxResponses = Infinity;
  /** Shopify's limit for unsigned bots: after `requests` requests, HTTP 429 for `seconds`. @type {{requests: number, seconds: number} | undefined} */
  rateLimit;
  #requestsInWindow = 0;
  #blockedUntil = 0;
  /** @type {Fault[]} */
  faults = [];
  /** The requested operations and paths. @type {string[]} */
  requests = [];
  #server = createServer((request, response) => void this.#handleRequest(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** @param {string} handle */
  getFirstVariant(handle) {
    return this.products.filter((product) => product.handle === handle)[0].variants[0];
  }

  /** The newest cart's lines, as `[variant id, quantity]`. */
  get lines() {
    return this.carts.at(-1)?.lines.map((line) => [line.variant.id, line.quantity]);
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  async #handleRequest(request, response) {
    const path = request.url ?? "";
    const version = VERSIONS.find((version) => path === `/api/${version}/graphql.json` && request.method === "POST");
    const body = version && /** @type {any} */ (await json(request));
    const operation = body?.operationName ?? path;
    this.requests.push(operation);
    if (this.requests.length > this.maxResponses) return;
    const fault = this.#applyRateLimit() ?? this.faults.find((fault) => (fault.times ?? 1) > 0 && (fault.operation ?? operation) === operation);
    /** @type {Fault} */
    let reply = {};
    if (!fault || fault.executes) reply = version ? await this.#executeQuery(version, body, request.headers) : this.#serveFile(path);
    if (fault) {
      fault.times = (fault.times ?? 1) - 1;
      reply = fault;
    }
    if (reply.disconnects) return void response.destroy();
    const isRawBody = typeof reply.body === "string" || Buffer.isBuffer(reply.body);
    response.writeHead(reply.status ?? 200, reply.headers).end(isRawBody ? reply.body : JSON.stringify(reply.body ?? {}));
  }

  /** @returns {Fault | undefined} */
  #applyRateLimit() {
    if (this.rateLimit && this.#requestsInWindow === this.rateLimit.requests) {
      [this.#requestsInWindow, this.#blockedUntil] = [0, Date.now() + this.rateLimit.seconds * 1000];
    }
    const seconds = Math.ceil((this.#blockedUntil - Date.now()) / 1000);
    if (seconds > 0) return { status: 429, headers: { "retry-after": String(seconds) }, body: "local_rate_limited" };
    this.#requestsInWindow++;
  }

  /**
   * @param {string} path
   * @returns {Fault}
   */
  #serveFile(path) {
    const cart = this.carts.find((cart) => path === `/cart/c/${cart.token}`);
    if (cart) return { body: `Checkout: ${cart.lines.map((line) => `${line.quantity} x ${line.variant.id}`).join(", ")}` };
    const body = { "/photo.png": createPng(), "/pouf.glb": createGlb(), "/torn.glb": createGlb().subarray(0, 300) }[path];
    return body ? { body } : { status: 404, body: { errors: "Not Found" } };
  }

  /**
   * @param {string} version
   * @param {{query: string, operationName: string, variables: Record<string, any>}} body
   * @param {import("node:http").IncomingHttpHeaders} headers
   * @returns {Promise<Fault>}
   */
  async #executeQuery(version, { query, operationName, variables }, headers) {
    const token = headers[this.token.startsWith("shpat_") ? "shopify-storefront-private-token" : "x-shopify-storefront-access-token"];
    if (token && token !== this.token) return { status: 401, body: createErrorBody("UNAUTHORIZED", "") };
    if (!token && this.password) return { status: 400, body: createErrorBody("BAD_REQUEST", "Online Store channel is locked.") };
    const [schema, document] = [loadSchema(version), parse(query)];
    const errors = validate(schema, document);
    if (errors.length) return { body: { errors } };
    const { needsToken, pages } = analyzeQuery(schema, document, variables);
    if (needsToken && !token) return { body: createErrorBody("ACCESS_DENIED") };
    if (Object.values(pages).some((size) => size > 250)) return { body: createErrorBody("BAD_REQUEST", "first cannot exceed 250") };
    if (!token && (pages.products ?? 0) * (pages.variants + pages.media) > 1000) return { body: createErrorBody("MAX_COMPLEXITY_EXCEEDED") };
    const rootValue = createResolvers(this, variables.country);
    return { body: await execute({ schema, document, rootValue, operationName, variableValues: variables }) };
  }
}

/**
 * Adds `stores` to the `allow` setting of a data directory, since they are not public HTTPS.
 * @param {{data: string}} alcove
 * @param {{url: string}[]} stores
 */
export function allowStores(alcove, stores, extraToml = "") {
  writeFileSync(join(alcove.data, "alcove.toml"), `[shop]\nallow = ${JSON.stringify(stores.map((store) => store.url))}\n${extraToml}`);
}
