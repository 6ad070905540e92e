// An app that signs in with the protocol's own TypeScript client, and receives the redirect on loopback.
import { once } from "node:events";
import { createServer } from "node:http";

import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

export class OAuthApp {
  /** What the client library has saved. @type {any} */
  saved = {};
  authenticationMethod = "none";
  #callbackServer = createServer((_, response) => response.end("Connected"));
  /** @type {Client[]} */
  #clients = [];

  /** @param {string} endpoint The URL of `/mcp`. */
  constructor(endpoint, name = "Example chat") {
    this.endpoint = new URL(endpoint);
    this.name = name;
  }

  get redirectUrl() {
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#callbackServer.address()).port}/callback`;
  }

  /** @returns {import("@modelcontextprotocol/client").OAuthClientProvider} */
  #createProvider() {
    const { saved, redirectUrl } = this;
    return {
      redirectUrl,
      clientMetadata: { client_name: this.name, redirect_uris: [redirectUrl], token_endpoint_auth_method: this.authenticationMethod },
      state: () => "some state",
      clientInformation: () => saved.client,
      saveClientInformation: (client) => void (saved.client = client),
      tokens: () => saved.tokens,
      saveTokens: (tokens) => void (saved.tokens = tokens),
      codeVerifier: () => saved.verifier,
      saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
      discoveryState: () => saved.discovery,
      saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
      redirectToAuthorization: (url) => void (saved.authorizationUrl = url.href),
      invalidateCredentials: () => void delete saved.tokens,
    };
  }

  #createTransport() {
    return new StreamableHTTPClientTransport(this.endpoint, { authProvider: this.#createProvider() });
  }

  /** Connects without a token, which runs discovery and registration. Returns the URL for the person's browser. */
  async beginSignIn() {
    if (!this.#callbackServer.listening) await once(this.#callbackServer.listen(0, "127.0.0.1"), "listening");
    delete this.saved.tokens;
    const error = await this.connect().catch((error) => error);
    if (!(error instanceof UnauthorizedError)) throw new Error(`Expected an UnauthorizedError; received ${error}`);
    return this.saved.authorizationUrl;
  }

  /** @param {string} callbackUrl The URL that the person's browser was redirected to. */
  async finishSignIn(callbackUrl) {
    await this.#createTransport().finishAuth(new URL(callbackUrl).searchParams);
    return this.connect();
  }

  /** @returns {Promise<(tool: string, input?: Record<string, unknown>) => Promise<any>>} */
  async connect() {
    const client = new Client({ name: "Self-reported name", version: "1" });
    this.#clients.push(client);
    await client.connect(this.#createTransport());
    return async (tool, input = {}) => (await client.callTool({ name: tool, arguments: input })).structuredContent;
  }

  async dispose() {
    await Promise.allSettled(this.#clients.map((client) => client.close()));
    this.#callbackServer.close().closeAllConnections();
  }
}
