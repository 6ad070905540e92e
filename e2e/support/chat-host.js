// A chat host for the MCP App. The protocol's own AppBridge runs here, and the page only relays its messages to a
// sandboxed frame.
import { AppBridge, getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";

/** The policy that the specification prescribes for a resource that declares none. */
const DEFAULT_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
/** Playwright fulfills the requests to this origin, so it is never resolved. */
const HOST_ORIGIN = "http://chat.test";
const HOST_PAGE = `<!doctype html><html lang="en"><title>Chat</title><body style="margin: 0">
<script>addEventListener("message", ({ data }) => relayToHost(data))</script>
<iframe title="Alcove" sandbox="allow-scripts" src="/app" style="display: block; border: 0; width: 100%"></iframe>`;

export class ChatHost {
  /** @type {string[]} */
  openedLinks = [];
  /** The text of the app's last `ui/update-model-context`. */
  modelContext = "";
  /** @type {any} */
  #transport;
  #html = "";

  /**
   * @param {import("@playwright/test").Page} page
   * @param {import("@modelcontextprotocol/client").Client} client
   */
  constructor(page, client) {
    this.page = page;
    this.client = client;
    this.view = page.frameLocator("iframe");
  }

  async start() {
    await this.page.exposeFunction("relayToHost", (/** @type {unknown} */ message) => this.#transport.onmessage(message));
    await this.page.route(`${HOST_ORIGIN}/`, (route) => route.fulfill({ contentType: "text/html", body: HOST_PAGE }));
    const headers = { "content-type": "text/html", "content-security-policy": DEFAULT_POLICY };
    await this.page.route(`${HOST_ORIGIN}/app`, (route) => route.fulfill({ headers, body: this.#html }));
    return this;
  }

  /**
   * Calls a tool as the model does, shows its app in a new frame, and returns the tool's result.
   * @param {string} name
   * @param {Record<string, unknown>} input
   * @param {"light" | "dark"} theme
   * @returns {Promise<any>}
   */
  async showCall(name, input = {}, theme = "light") {
    const tool = (await this.client.listTools()).tools.find((tool) => tool.name === name);
    const { contents } = await this.client.readResource({ uri: getToolUiResourceUri(tool ?? {}) ?? "" });
    this.#html = /** @type {{text: string}} */ (contents[0]).text;
    const result = await this.client.callTool({ name, arguments: input });

    const capabilities = { serverTools: {}, openLinks: {}, updateModelContext: { text: {} } };
    const bridge = new AppBridge(this.client, { name: "Test host", version: "1" }, capabilities, { hostContext: { theme } });
    bridge.onopenlink = async ({ url }) => (this.openedLinks.push(url), {});
    bridge.onupdatemodelcontext = async ({ content }) => ((this.modelContext = JSON.stringify(content)), {});
    // The page may have closed.
    bridge.onsizechange = ({ height }) => void this.page.locator("iframe").evaluate((frame, height) => (frame.style.height = `${height}px`), height).catch(() => {});
    bridge.oninitialized = () => void bridge.sendToolInput({ arguments: input }).then(() => bridge.sendToolResult(result));
    const transport = {
      start: async () => {},
      close: async () => {},
      send: async (/** @type {unknown} */ message) => {
        if (this.#transport === transport) await this.page.evaluate((message) => frames[0].postMessage(message, "*"), message).catch(() => {});
      },
    };
    await this.page.goto("about:blank");
    this.#transport = transport;
    await bridge.connect(transport);
    await this.page.goto(`${HOST_ORIGIN}/`);
    return result.structuredContent;
  }
}
