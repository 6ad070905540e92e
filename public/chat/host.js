// JSON-RPC over postMessage with the chat host, as the MCP Apps specification defines it.
// The server concatenates this file and view.js into one module.

const PROTOCOL_VERSION = "2026-01-26";
const METHOD_NOT_FOUND = -32601;

const pendingRequests = new Map();
let lastRequestId = 0;

function postToHost(message) {
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

export function sendRequest(method, params) {
  return new Promise((resolve, reject) => {
    pendingRequests.set(++lastRequestId, { resolve, reject });
    postToHost({ id: lastRequestId, method, params });
  });
}

function applyHostContext(context) {
  if (context?.theme) document.documentElement.dataset.theme = context.theme;
  const font = context?.styles?.variables?.["--font-sans"];
  if (font) document.documentElement.style.setProperty("--font-sans", font);
}

/** Performs the handshake, and resolves to the host's context. `handlers` maps a notification's method to its handler. */
export async function connectToHost(handlers) {
  addEventListener("message", ({ source, data }) => {
    if (source !== window.parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (method === undefined) {
      const pending = pendingRequests.get(id);
      pendingRequests.delete(id);
      if (error) pending?.reject(new Error(error.message));
      else pending?.resolve(result);
    } else if (id !== undefined) {
      const isKnown = ["ping", "ui/resource-teardown"].includes(method);
      postToHost(isKnown ? { id, result: {} } : { id, error: { code: METHOD_NOT_FOUND, message: `${method} is not supported` } });
    } else if (method === "ui/notifications/host-context-changed") {
      applyHostContext(params);
    } else {
      handlers[method]?.(params);
    }
  });
  const appInfo = { name: "Alcove", version: "1" };
  const appCapabilities = { availableDisplayModes: ["inline"] };
  const { hostContext } = await sendRequest("ui/initialize", { protocolVersion: PROTOCOL_VERSION, appInfo, appCapabilities });
  applyHostContext(hostContext);
  postToHost({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    postToHost({ method: "ui/notifications/size-changed", params: { width: innerWidth, height } });
  }).observe(document.documentElement);
  return hostContext;
}

