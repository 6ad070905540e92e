import start, { hydrate } from "./alcove.js";

// The browser's agent would otherwise read the tool list before the WebAssembly has registered it.
const READY_EVENT = "alcove-tools-ready";
const toolRegistry = window.toolManager ?? document.modelContext;
toolRegistry?.waitForToolsUntil?.(new Promise((resolve) => addEventListener(READY_EVENT, resolve)));

try {
  await start();
  hydrate();
} catch (error) {
  document.body.className = "stopped";
  dispatchEvent(new Event(READY_EVENT));
  throw error;
}
