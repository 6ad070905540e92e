// Requests that an ordinary client would not let us make: any header, any JSON, and a socket that is never read.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";

export const UPGRADE_HEADERS = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==" };

/** The smallest PNG. */
export const ONE_PIXEL_PNG = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "base64");

/**
 * One request on a connection of its own. An upgraded one gives its socket, unread.
 * @param {{url: string}} alcove
 * @param {string} path
 * @param {{headers?: Record<string, string>, method?: string, body?: string | Buffer}} options
 * @returns {Promise<{status?: number, text: string, socket?: import("node:stream").Duplex}>}
 */
export function sendRequest(alcove, path, { headers = {}, body, method = body === undefined ? "GET" : "POST" } = {}) {
  return new Promise((resolve, reject) => {
    const clientRequest = request(alcove.url + path, { method, headers, agent: false }, (response) =>
      // `text` is decoded only if it is read. Decoding a 27 MB model blocks this process, and a benchmark's timers, for 200 ms.
      response.toArray().then((chunks) => resolve({ status: response.statusCode, get text() { return Buffer.concat(chunks).toString(); } }), reject),
    );
    clientRequest.on("upgrade", (response, socket) => resolve({ status: response.statusCode, text: "", socket: socket.on("error", () => {}) }));
    clientRequest.on("error", reject).end(body);
  });
}

/**
 * The headers and body of an MCP call in the revision that has no session.
 * @param {string} tool
 * @param {string} json
 */
export function buildMcpRequest(tool, json) {
  const version = "2026-07-28";
  const meta = { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} };
  const accept = "application/json, text/event-stream";
  return {
    headers: { accept, "content-type": "application/json", "mcp-protocol-version": version, "mcp-method": "tools/call", "mcp-name": tool },
    body: Buffer.from(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"_meta":${JSON.stringify(meta)},"name":"${tool}","arguments":${json}}}`),
  };
}

/**
 * Gives the tool's result, or the refusal of the request.
 * @param {{url: string}} alcove
 * @param {ReturnType<typeof buildMcpRequest>} call
 */
export async function callOverMcp(alcove, call) {
  const response = JSON.parse((await sendRequest(alcove, "/mcp", call)).text);
  return response.result?.structuredContent ?? response;
}

/**
 * A connection that sends this much and no more.
 * @param {{url: string}} alcove
 */
export async function openStalledConnection(alcove, text = "") {
  const socket = connect(Number(new URL(alcove.url).port), "127.0.0.1");
  await once(socket, "connect");
  socket.on("error", () => {}).write(text);
  return socket;
}

/** An input for `import_floor_plan`: one room, with `extra` under a key that the reader ignores. @param {string} extra */
export const buildPlanInput = (extra) => `{"outline":{"unit":"cm","rooms":[{"polygon":[[0,0],[400,0],[400,300],[0,300]]}],"extra":${extra}}}`;
/** @param {number} count */
export const buildJsonString = (count) => `"${"x".repeat(count)}"`;
/** @param {number} count */
export const buildJsonArray = (count) => `[${"0,".repeat(count - 1)}0]`;
/** @param {number} depth */
export const buildNestedJson = (depth) => "[".repeat(depth) + "]".repeat(depth);
