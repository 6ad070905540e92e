// A mock of the Responses API. It rejects a request that breaks the API's rules, and plays scripted replies.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * @typedef {object} Turn
 * @property {string} [text]
 * @property {string} [refusal]
 * @property {[string, object | string]} [call] A tool's name and its arguments.
 * @property {string} [incomplete] Why the reply stops short.
 * @property {"hang" | "drop"} [stream] What happens to the stream in place of its end.
 * @property {[number, string, (number | string)?]} [error] An HTTP status, and an error's type and code.
 * @property {[string, string?]} [streamError] The type and code of an error that arrives inside a 200 stream.
 * @property {string} [failure] The error code of a `response.failed` event.
 */

export const API_KEY = "sk-stand-in";

/** @param {any} body */
const requestsReasoning = (body) => body.include?.includes("reasoning.encrypted_content");

export class MockModelServer {
  /** @type {Turn[]} */
  script = [];
  /** @type {any[]} */
  requests = [];
  /** @type {string[]} */
  violations = [];
  /** A model without reasoning rejects a request for encrypted reasoning. */
  hasReasoning = true;
  /** How many streams the client closed before their end. */
  abandonedStreamCount = 0;
  /** The items of each whole reply, which must come back together. @type {any[][]} */
  #replies = [];
  #server = createServer((request, response) => this.#answer(request, response));

  /** Starts it, and gives the environment that points Alcove at it. */
  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    return { OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1`, OPENAI_API_KEY: API_KEY, ALCOVE_MODEL: "stand-in" };
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {any} body
   */
  #check(request, body) {
    /** @type {any[]} */
    const [input, tools] = [body.input, body.tools];
    /** @param {string} type */
    const listCallIds = (type) => input.filter((/** @type {any} */ item) => item.type === type).map((/** @type {any} */ item) => item.call_id);
    const ids = new Set(input.map((/** @type {any} */ item) => item.id));
    const rules = {
      "POST /v1/responses": request.method === "POST" && request.url === "/v1/responses",
      "the key as a Bearer token": request.headers.authorization === `Bearer ${API_KEY}`,
      "store is false": body.store === false,
      "the whole history is sent": !("previous_response_id" in body) && input[0]?.role === "user",
      "reasoning can be sent back": !this.hasReasoning || requestsReasoning(body),
      "at most 128 tools": tools.length <= 128,
      "tools are flat functions that set strict": tools.every(
        (/** @type {any} */ tool) =>
          tool.type === "function" && /^[\w-]{1,64}$/.test(tool.name) && typeof tool.strict === "boolean" && tool.parameters.type === "object",
      ),
      "an image is a data URL in a user message": input.every(
        (/** @type {any} */ item) =>
          !Array.isArray(item.content) ||
          item.content.every((/** @type {any} */ part) => part.type !== "input_image" || (item.role === "user" && part.image_url.startsWith("data:image/"))),
      ),
      "llama.cpp can make a grammar of the tools": !JSON.stringify(tools).includes('"maxLength"'),
      "each call has its output": String(listCallIds("function_call")) === String(listCallIds("function_call_output")),
      "an output is a string": input.every((/** @type {any} */ item) => item.type !== "function_call_output" || typeof item.output === "string"),
      "every item of a reply comes back": this.#replies.every((items) => items.every(({ id }) => ids.has(id)) || items.every(({ id }) => !ids.has(id))),
    };
    return Object.entries(rules).flatMap(([rule, isSatisfied]) => (isSatisfied ? [] : [rule]));
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  async #answer(request, response) {
    const body = await json(request);
    const id = this.requests.push(body);
    if (!this.hasReasoning && requestsReasoning(body)) {
      const error = { message: "Encrypted content is not supported with this model.", type: "invalid_request_error", param: "include", code: null };
      response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error }));
      return;
    }
    const violations = this.#check(request, body);
    this.violations.push(...violations);
    const turn = violations.length ? { error: [400, "invalid_request_error"] } : (this.script.shift() ?? { error: [400, "unscripted"] });
    if (turn.error) {
      const error = { message: `${turn.error[1]} for the key ${API_KEY}`, type: turn.error[1], code: turn.error[2] };
      response.writeHead(Number(turn.error[0]), { "content-type": "application/json" }).end(JSON.stringify({ error }));
      return;
    }
    const { text, refusal, call, incomplete, stream, streamError, failure } = /** @type {Turn} */ (turn);
    /** @param {{type: string, [field: string]: unknown}} event */
    const send = (event) => response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    response.on("close", () => (this.abandonedStreamCount += Number(!response.writableEnded)));

    if (streamError || failure) {
      const [type, code] = streamError ?? [undefined, failure];
      const error = { type, code, message: `${code ?? type} for the key ${API_KEY}`, param: null };
      // As OpenAI sends it. Its reference shows these fields at the top level of the event.
      if (streamError) send({ type: "error", sequence_number: 1, error });
      else send({ type: "response.failed", response: { id: `resp_${id}`, status: "failed", error, output: [] } });
      response.end();
      return;
    }

    /** @type {any[]} */
    const output = this.hasReasoning ? [{ type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: "opaque" }] : [];
    if (text || refusal) {
      for (const delta of text?.match(/\S+\s*/g) ?? []) send({ type: "response.output_text.delta", delta });
      const part = refusal ? { type: "refusal", refusal } : { type: "output_text", text, annotations: [] };
      output.push({ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content: [part] });
    }
    if (call) {
      const input = typeof call[1] === "string" ? call[1] : JSON.stringify(call[1]);
      output.push({ type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, name: call[0], arguments: input });
    }
    for (const item of output) send({ type: "response.output_item.done", item });
    if (stream === "hang") return;
    if (stream !== "drop") {
      const status = incomplete ? "incomplete" : "completed";
      const responseBody = { id: `resp_${id}`, object: "response", created_at: 0, model: "stand-in", status, output };
      send({ type: `response.${status}`, response: { ...responseBody, incomplete_details: incomplete ? { reason: incomplete } : null } });
      this.#replies.push(output);
    }
    response.end();
  }
}
