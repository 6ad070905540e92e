// A stand-in for the host of the OCR models, serving the publisher's real files that ./test installs.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { basename, join } from "node:path";

const cacheDirectory = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const modelDirectory = process.env.ALCOVE_TEST_MODELS ?? join(cacheDirectory, "alcove/ocr-models");
const RECOGNIZER_PATH = "/rec/PP-OCRv6_rec_small.onnx";
const PATHS = ["/det/PP-OCRv6_det_small.onnx", RECOGNIZER_PATH];

export class MockModelServerHost {
  /** The HTTP status of every response, or 0 to serve the files. */
  errorStatus = 0;
  /** @type {Promise<unknown>} */
  #resumed = Promise.resolve();
  #server = createServer((request, response) => this.#handleRequest(request, response));

  /** Starts the server, and returns the environment that makes Alcove download from it. */
  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    return { ALCOVE_MODELS: "", ALCOVE_MODELS_URL: `http://127.0.0.1:${port}` };
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** Holds back the second half of the recognizer until the returned function is called. */
  pauseRecognizer() {
    let resume = () => {};
    this.#resumed = new Promise((resolve) => (resume = () => resolve(undefined)));
    return resume;
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  async #handleRequest({ headers, url = "" }, response) {
    // ModelScope's CDN refuses a request without a User-Agent.
    const status = headers["user-agent"] ? this.errorStatus || (PATHS.includes(url) ? 200 : 404) : 403;
    if (status !== 200) {
      response.writeHead(status).end();
      return;
    }
    const bytes = readFileSync(join(modelDirectory, basename(url)));
    const middle = bytes.length >> 1;
    response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, middle));
    if (url === RECOGNIZER_PATH) await this.#resumed;
    response.end(bytes.subarray(middle));
  }
}
