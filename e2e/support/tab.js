// A client of the page's WebSocket protocol, without a browser. Its calls are attributed to the person.
import { once } from "node:events";

export class Tab {
  /** @type {any} */
  snapshot;
  /** Whether its calls are the browser agent's. */
  webmcp = false;
  /** Why the server closed the socket, once it has. */
  closeReason = "";
  /** @type {Map<number, (result: any) => void>} */
  #waiting = new Map();
  #lastId = 0;

  /** @param {WebSocket} socket */
  constructor(socket) {
    this.socket = socket;
    socket.addEventListener("message", ({ data }) => {
      // Parsing the diff of a whole furnished home would delay this process's other tabs.
      if (data.startsWith('{"committed"')) return;
      const { snapshot, reply } = JSON.parse(data);
      // As a page with no WebGL answers.
      if (data === '"camera_request"') socket.send(JSON.stringify({ camera: null }));
      this.snapshot ??= snapshot;
      this.#waiting.get(reply?.id)?.(reply.result);
      this.#waiting.delete(reply?.id);
    });
    socket.addEventListener("close", ({ reason }) => {
      this.closeReason = reason;
      this.#waiting.forEach((resolve) => resolve(undefined));
    });
  }

  /**
   * @param {string} url
   * @param {string} home
   * @param {Record<string, string>} headers
   */
  static async open(url, home, headers = {}) {
    // Node's sockets take headers, though the browser's type for them does not.
    const options = /** @type {any} */ ({ headers });
    const tab = new Tab(new WebSocket(`${url.replace("http", "ws")}/h/${home}/live`, options));
    await once(tab.socket, "message");
    return tab;
  }

  /**
   * Gives the result, or nothing if the socket closes first.
   * @param {string} tool
   * @param {object | string} input An object, or its JSON.
   * @returns {Promise<any>}
   */
  async call(tool, input) {
    if (this.socket.readyState !== WebSocket.OPEN) return undefined;
    const id = ++this.#lastId;
    const json = typeof input === "string" ? input : JSON.stringify(input);
    this.socket.send(`{"call":{"id":${id},"tool":"${tool}","input":${json},"webmcp":${this.webmcp},"base":null,"nudge":false}}`);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }
}
