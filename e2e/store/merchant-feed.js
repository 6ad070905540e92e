// A stand-in that serves a Google Merchant feed as RSS, Atom and tab-separated text. It checks each item against the
// product data specification.
import { StandInServer, assertValid } from "./server.js";

const NAMESPACE = "http://base.google.com/ns/1.0";
const ID = { type: "string", minLength: 1, maxLength: 50 };
const LINK = { type: "string", pattern: "^https?://", maxLength: 2000 };
const PRICE = { type: "string", pattern: "^[0-9]+(\\.[0-9]{1,2})? [A-Z]{3}$" };
const LENGTH = { type: "string", pattern: "^([1-9][0-9]{0,2}|[12][0-9]{3}|3000)(\\.[0-9]+)? (cm|in)$" };
const TIMESTAMP = "[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2}(:[0-9]{2})?(Z|[+-][0-9]{2}:?[0-9]{2}))?";
const ITEM_SCHEMA = {
  type: "object",
  additionalProperties: false,
  required: ["id", "title", "description", "link", "image_link", "availability", "price"],
  properties: {
    id: ID,
    item_group_id: ID,
    title: { type: "string", maxLength: 150 },
    description: { type: "string", maxLength: 5000 },
    link: LINK,
    image_link: LINK,
    availability: { enum: ["in_stock", "out_of_stock", "preorder", "backorder"] },
    price: PRICE,
    sale_price: PRICE,
    sale_price_effective_date: { type: "string", pattern: `^${TIMESTAMP}/${TIMESTAMP}$` },
    color: { type: "string", maxLength: 100 },
    product_length: LENGTH,
    product_width: LENGTH,
    product_height: LENGTH,
    shipping_length: LENGTH,
    shipping_width: LENGTH,
    shipping_height: LENGTH,
  },
};

/** @param {Record<string, string>} item */
const formatAttributes = (item) =>
  Object.entries(item)
    .map(([name, value]) => `<g:${name}>${value.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</g:${name}>`)
    .join("");

/** By path. @type {Record<string, (items: Record<string, string>[]) => string>} */
const FORMATTERS = {
  "/feed.xml": (items) =>
    `<?xml version="1.0"?><rss version="2.0" xmlns:g="${NAMESPACE}"><channel><title>Elm</title><link>https://elm.example</link>
    <description>Furniture</description>${items.map((item) => `<item>${formatAttributes(item)}</item>`).join("")}</channel></rss>`,
  "/feed.atom": (items) =>
    `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="${NAMESPACE}"><title>Elm</title>
    <updated>2026-01-01T00:00:00Z</updated>${items.map((item) => `<entry>${formatAttributes(item)}</entry>`).join("")}</feed>`,
  "/feed.tsv": (items) => {
    const names = Object.keys(ITEM_SCHEMA.properties);
    return [names, ...items.map((item) => names.map((name) => item[name] ?? ""))].map((row) => row.join("\t")).join("\n");
  },
};

const COMMON_ATTRIBUTES = { description: "Solid elm & steel", link: "https://elm.example/p", image_link: "https://elm.example/p.jpg", availability: "in_stock" };
const DESK = { ...COMMON_ATTRIBUTES, item_group_id: "desk", title: "Elm desk", price: "299.00 GBP", product_width: "120 cm", product_length: "60 cm", product_height: "74 cm" };

export const FEED_PATHS = Object.keys(FORMATTERS);

export class MerchantFeed extends StandInServer {
  /** @type {Record<string, string>[]} */
  items = [
    { ...DESK, id: "A1", color: "Black", sale_price: "249.00 GBP", sale_price_effective_date: "2020-01-01T00:00+0100/2100-01-01T00:00+0100" },
    { ...DESK, id: "A2", color: "White", sale_price: "199.00 GBP", sale_price_effective_date: "2020-01-01/2020-02-01" },
    { ...COMMON_ATTRIBUTES, id: "B1", title: "Elm bench", price: "150 GBP", shipping_length: "130 cm", shipping_width: "45 cm", shipping_height: "12 cm" },
  ];

  /** @type {StandInServer["handleRequest"]} */
  handleRequest = async (url) => {
    const formatFeed = FORMATTERS[url.pathname];
    if (!formatFeed) return { status: 404 };
    for (const item of this.items) await assertValid(ITEM_SCHEMA, item, `The feed's item ${item.id}`);
    return { body: formatFeed(this.items) };
  };
}
