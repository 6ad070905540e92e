// A stand-in for Shopify's Global Catalog. It checks each request and each reply against the protocol's schema.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { createPng } from "./fixtures.js";
import { StandInServer, assertValid } from "./server.js";

const SCHEMAS = JSON.parse(gunzipSync(readFileSync(new URL("schema/ucp-catalog.json.gz", import.meta.url))).toString());
/** The protocol's filters, and those that Shopify's documentation adds. */
const KNOWN_FILTERS = ["categories", "price", "available", "ships_to"];
const MAX_BATCH_SIZE = 50;
const ACCESS_TOKEN = "stand-in-access-token";

const createOffers = () => [
  { id: 101, seller: "Fjord Living", title: "Fjord sofa", cents: 89900, size: "W198 x D90 x H82 cm" },
  { id: 102, seller: "Fjord Living", title: "Banquet sofa", cents: 249900, size: "W580 x D110 x H82 cm" },
  { id: 103, seller: "Fjord Living", title: "Fjord coffee table", cents: 19900, size: "W100 x D55 x H40 cm" },
  { id: 201, seller: "Linden Works", title: "Linden sideboard", cents: 45000, size: "Width: 140 cm. Depth: 42 cm. Height: 76 cm." },
  { id: 202, seller: "Linden Works", title: "Linden <b>sofa</b>", cents: 64900, size: "W180 x D88 x H80 cm" },
  { id: 203, seller: "Linden Works", title: "Secret sofa", cents: 30000, size: "Very comfortable." },
];

export class GlobalCatalog extends StandInServer {
  offers = createOffers();
  /** If set, as `CLIENT_ID:CLIENT_SECRET`, a request without its token gets HTTP 401. */
  key = "";
  /** The `catalog` argument of each tool call. @type {any[]} */
  calls = [];

  /** The lines of the `[shop]` table that direct a server to this stand-in. */
  formatSettings() {
    return `global_catalog_url = "${this.url}/api/ucp/mcp"\nagent_profile_url = "${this.url}/profile.json"\n`;
  }

  /** @type {StandInServer["handleRequest"]} */
  handleRequest = async (url, headers, body) => {
    if (url.pathname.endsWith(".png")) return { headers: { "content-type": "image/png" }, body: createPng() };
    if (url.pathname === "/auth/access_token") {
      const { client_id: id, client_secret: secret, grant_type: grant } = JSON.parse(body);
      return `${id}:${secret}` === this.key && grant === "client_credentials" ? { body: { access_token: ACCESS_TOKEN } } : { status: 401 };
    }
    if (url.pathname !== "/api/ucp/mcp") return { status: 404 };
    if (this.key && headers.authorization !== `Bearer ${ACCESS_TOKEN}`) return { status: 401 };
    const { jsonrpc, id, method, params } = JSON.parse(body);
    const { meta, catalog } = params.arguments;
    if (jsonrpc !== "2.0" || method !== "tools/call" || !URL.canParse(meta["ucp-agent"].profile)) throw new Error(`invalid envelope: ${body}`);
    await assertValid(SCHEMAS[params.name].request, catalog, `${params.name} request`);
    if (Object.keys(catalog.filters ?? {}).some((name) => !KNOWN_FILTERS.includes(name))) throw new Error(`unknown filter: ${body}`);
    if ((catalog.pagination?.limit ?? catalog.ids.length) > MAX_BATCH_SIZE) throw new Error(`batch too large: ${body}`);
    this.calls.push(catalog);
    const products = this.offers.filter((offer) => this.#isMatch(offer, catalog)).map((offer) => this.#toProduct(offer));
    const structuredContent = { ucp: { version: "2026-08-25" }, products };
    await assertValid(SCHEMAS[params.name].response, structuredContent, `${params.name} response`);
    return { headers: { "content-type": "application/json" }, body: { jsonrpc, id, result: { structuredContent } } };
  };

  /**
   * @param {GlobalCatalog["offers"][0]} offer
   * @param {{ids?: string[], query: string, filters: {price?: {max: number}}}} catalog
   */
  #isMatch(offer, { ids, query, filters }) {
    if (ids) return ids.includes(`gid://shopify/ProductVariant/${offer.id}`);
    const hasWord = query === "furniture" || query.split(" ").some((word) => offer.title.toLowerCase().includes(word));
    return hasWord && offer.cents <= (filters.price?.max ?? Infinity);
  }

  /** @param {GlobalCatalog["offers"][0]} offer */
  #toProduct({ id, seller, title, cents, size }) {
    const domain = `${seller.toLowerCase().replace(" ", "-")}.example`;
    const [price, description, variantId] = [{ amount: cents, currency: "EUR" }, { plain: size }, `gid://shopify/ProductVariant/${id}`];
    const variant = {
      id: variantId,
      title,
      description,
      price,
      url: `https://${domain}/products/p${id}?variant=${id}`,
      checkout_url: `https://${domain}/cart/${id}:1`,
      availability: { available: true },
      seller: { name: seller, domain },
      inputs: [{ id: variantId, match: "exact" }],
    };
    const media = [{ type: "image", url: `${this.url}/${id}.png` }];
    return { id: `gid://shopify/p/${id}`, title, description, price_range: { min: price, max: price }, media, variants: [variant] };
  }
}
