// A stand-in for WooCommerce's Store API. It checks requests and replies against the documented parameters and fields.
import { StandInServer, assertValid } from "./server.js";

const DIGITS = { type: "string", pattern: "^[0-9]+$" };
const QUERY_SCHEMA = {
  type: "object",
  additionalProperties: false,
  properties: {
    page: DIGITS,
    per_page: { type: "string", pattern: "^([1-9][0-9]?|100)$" },
    include: { type: "string", pattern: "^[0-9]+(,[0-9]+)*$" },
    order: { enum: ["asc", "desc"] },
    orderby: { enum: ["date", "modified", "id", "include", "title", "slug", "price", "popularity", "rating", "menu_order", "comment_count"] },
    type: { enum: ["simple", "grouped", "external", "variable", "variation"] },
  },
};
const PRODUCT_SCHEMA = {
  type: "object",
  required: ["id", "name", "slug", "parent", "type", "permalink", "description", "prices", "images", "attributes", "variations", "is_purchasable", "is_in_stock"],
  properties: {
    id: { type: "integer" },
    prices: { type: "object", required: ["price", "currency_code", "currency_minor_unit"], properties: { price: DIGITS, currency_minor_unit: { type: "integer" } } },
    variations: { type: "array", items: { type: "object", required: ["id", "attributes"] } },
  },
};
/** More than one page. */
const STOOL_COUNT = 105;

export class WooCommerceShop extends StandInServer {
  products = [
    this.#createProduct(1, "Birch bench &amp; cushion", "24900", { description: "<p>W120 x D38 x H45 cm</p>" }),
    this.#createProduct(2, "Moss sofa", "79900", {
      type: "variable",
      description: "<p>Width 190 cm, depth 88 cm, height 80 cm</p>",
      attributes: [{ name: "Colour", has_variations: true, terms: [{ name: "Dark green", slug: "dark-green" }, { name: "Grey", slug: "grey" }] }],
      variations: [{ id: 3, attributes: [{ name: "Colour", value: "dark-green" }] }, { id: 4, attributes: [{ name: "Colour", value: "grey" }] }],
    }),
    this.#createProduct(3, "Moss sofa", "79900", { type: "variation", parent: 2 }),
    this.#createProduct(4, "Moss sofa", "84900", { type: "variation", parent: 2 }),
    ...Array.from({ length: STOOL_COUNT }, (_, index) => this.#createProduct(100 + index, `Stool ${index}`, "3900", {})),
  ];

  /**
   * @param {number} id
   * @param {string} name
   * @param {string} price In minor units.
   * @param {object} fields
   */
  #createProduct(id, name, price, fields) {
    const prices = { price, currency_code: "EUR", currency_minor_unit: 2 };
    const identity = { id, name, slug: `product-${id}`, parent: 0, type: "simple", permalink: `https://woo.example/product/${id}` };
    return { ...identity, description: "", prices, images: [], attributes: [], variations: [], is_purchasable: true, is_in_stock: true, ...fields };
  }

  /** @type {StandInServer["handleRequest"]} */
  handleRequest = async (url) => {
    if (url.pathname !== "/wp-json/wc/store/v1/products") return { status: 404, headers: { "content-type": "text/html" }, body: "<h1>Not found</h1>" };
    const query = Object.fromEntries(url.searchParams);
    await assertValid(QUERY_SCHEMA, query, "products request");
    const ids = query.include?.split(",").map(Number);
    const matches = this.products.filter(({ id, type }) => (type === "variation") === (query.type === "variation") && (ids?.includes(id) ?? true));
    const [page, pageSize] = [Number(query.page ?? 1), Number(query.per_page ?? 10)];
    const body = matches.slice((page - 1) * pageSize, page * pageSize);
    await assertValid({ type: "array", items: PRODUCT_SCHEMA }, body, "products response");
    return { headers: { "x-wp-total": String(matches.length), "x-wp-totalpages": String(Math.ceil(matches.length / pageSize)) }, body };
  };
}
