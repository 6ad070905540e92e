// The stand-in's products and carts, behaving as Shopify's documentation says.
import { randomBytes } from "node:crypto";

/**
 * @typedef {import("./fixtures.js").Product} Product
 * @typedef {import("./fixtures.js").Variant} Variant
 * @typedef {{id: string, variant: Variant, quantity: number}} Line
 * @typedef {{token: string, key: string, country?: string, lines: Line[]}} Cart
 * @typedef {{first: number, after?: string}} Paging
 */

const MAX_PAGINATION_DEPTH = 25_000;

/**
 * @template T
 * @param {T[]} all
 * @param {Paging} paging
 */
function paginate(all, { first, after }) {
  const end = Number(after ?? 0) + first;
  if (Math.min(end, all.length) > MAX_PAGINATION_DEPTH) throw new Error("Platform limit for pagination (25000 items) exceeded");
  return { nodes: all.slice(end - first, end), pageInfo: { hasNextPage: end < all.length, endCursor: String(end) } };
}

/** Products are created a second apart, in pairs. @param {number} index */
const getCreationTime = (index) => new Date(Date.UTC(2020, 0, 1, 0, 0, Math.ceil(index / 2))).toISOString().replace(".000", "");

/**
 * @param {import("./index.js").Store} store
 * @param {string} [country] From the operation's `@inContext`.
 */
export function createResolvers(store, country) {
  /** Swiss buyers pay twice the amount, in francs. @type {(amount: string | number, to?: string) => object} */
  const toMoney = (amount, to) => (to === "CH" ? { amount: (Number(amount) * 2).toFixed(2), currencyCode: "CHF" } : { amount: String(amount), currencyCode: store.currency });
  /** @type {(known?: Record<string, string>) => (args: {identifiers: {key: string}[]}) => unknown[]} */
  const createMetafieldResolver = (known = {}) => ({ identifiers }) => identifiers.map(({ key }) => (known[key] ? { key, value: known[key] } : null));
  /** @param {Variant} variant */
  const toVariantNode = (variant) => ({
    __typename: "ProductVariant",
    id: `gid://shopify/ProductVariant/${variant.id}`,
    availableForSale: variant.stock > 0,
    price: toMoney(variant.price, country),
    selectedOptions: Object.entries(variant.options).map(([name, value]) => ({ name, value })),
    metafields: createMetafieldResolver(),
  });
  /** @param {Product} product */
  const toProductNode = (product) => ({
    ...product,
    descriptionHtml: product.html,
    productType: "",
    featuredImage: product.photo && { url: new URL(product.photo, store.url).href },
    media: { nodes: product.model ? [{ __typename: "Model3d", sources: [{ url: store.url + product.model, format: "glb", filesize: 900 }] }] : [] },
    metafields: createMetafieldResolver(product.metafields),
    variants: (/** @type {Paging} */ paging) => paginate(product.variants.map(toVariantNode), paging),
  });
  /** @param {Cart} cart */
  const toCartNode = (cart) => ({
    id: `gid://shopify/Cart/${cart.token}?key=${cart.key}`,
    checkoutUrl: `${store.url}/cart/c/${cart.token}${store.keyInCheckout ? `?key=${cart.key}` : ""}`,
    cost: { subtotalAmount: toMoney(cart.lines.reduce((sum, line) => sum + Number(line.variant.price) * line.quantity, 0).toFixed(2), cart.country) },
    lines: {
      nodes: cart.lines.map((line) => ({
        __typename: "CartLine",
        ...line,
        merchandise: toVariantNode(line.variant),
        cost: { amountPerQuantity: toMoney(line.variant.price, cart.country) },
      })),
    },
  });
  /** @param {string} id */
  const findCart = (id) => store.carts.find((cart) => toCartNode(cart).id === id);

  /**
   * Stock problems are warnings, and a line that breaks a rule stops the whole mutation.
   * @param {Cart | undefined} cart
   * @param {(lines: Line[]) => (Line | undefined)[]} change
   * @param {string} [id]
   */
  function mutateCart(cart, change, id) {
    /** @type {(code: string, message: string) => object} */
    const createUserError = (code, message) => ({ cart: cart && toCartNode(cart), userErrors: [{ code, message }], warnings: [] });
    if (!cart) return createUserError("INVALID", `The specified cart does not exist: ${id}`);
    const changed = change(cart.lines);
    const lines = changed.filter((line) => line !== undefined);
    if (lines.length < changed.length) return createUserError("INVALID", "The merchandise does not exist.");
    if (lines.some((line) => line.quantity % (line.variant.increment ?? 1))) return createUserError("INVALID_INCREMENT", `Sold in fours, cart ${id}`);
    const warnings = [];
    for (const line of lines) {
      const stock = line.variant.isRegionLocked ? 0 : line.variant.stock;
      const code = line.variant.isRegionLocked ? "PRODUCT_UNAVAILABLE_IN_BUYER_LOCATION" : stock ? "MERCHANDISE_NOT_ENOUGH_STOCK" : "MERCHANDISE_OUT_OF_STOCK";
      if (line.quantity > stock) warnings.push({ code, target: line.id, message: "Not all of it is available." });
      line.quantity = Math.min(line.quantity, stock);
    }
    cart.lines = lines;
    return { cart: toCartNode(cart), userErrors: [], warnings };
  }

  /** The same variant added twice makes two lines, so that a doubled request shows. */
  const appendLines = (/** @type {{merchandiseId: string, quantity: number}[]} */ inputs) => (/** @type {Line[]} */ lines) => [
    ...lines,
    ...inputs.map(({ merchandiseId, quantity }) => {
      const variant = store.products.flatMap((product) => product.variants).find((variant) => toVariantNode(variant).id === merchandiseId);
      return variant && { id: `gid://shopify/CartLine/${randomBytes(6).toString("hex")}`, variant, quantity };
    }),
  ];

  /** @type {Record<string, object | ((args: any) => unknown)>} */
  const root = {
    shop: { name: store.name },
    products: ({ query, ...paging }) => {
      const since = query?.match(/^created_at:>='(.+)'$/)[1] ?? "";
      const indices = [...store.products.keys()].filter((index) => !since || getCreationTime(index) >= since);
      const { nodes, pageInfo } = paginate(indices, paging);
      return { pageInfo, nodes: nodes.map((index) => ({ ...toProductNode(store.products[index]), createdAt: getCreationTime(index) })) };
    },
    product: ({ handle }) => store.products.filter((product) => product.handle === handle).map(toProductNode)[0],
    cart: ({ id }) => {
      const cart = findCart(id);
      return cart && mutateCart(cart, (lines) => lines) && toCartNode(cart);
    },
    cartCreate: ({ input }) => {
      const cart = { token: randomBytes(8).toString("hex"), key: randomBytes(16).toString("hex"), country: input.buyerIdentity?.countryCode, lines: [] };
      store.carts.push(cart);
      store.keys.push(cart.key);
      return mutateCart(cart, appendLines(input.lines ?? []));
    },
    cartLinesAdd: ({ cartId, lines }) => mutateCart(findCart(cartId), appendLines(lines), cartId),
    cartLinesUpdate: ({ cartId, lines: updates }) =>
      mutateCart(findCart(cartId), (lines) => lines.map((line) => ({ ...line, ...updates.find((/** @type {Line} */ update) => update.id === line.id) })), cartId),
    cartLinesRemove: ({ cartId, lineIds }) => mutateCart(findCart(cartId), (lines) => lines.filter((line) => !lineIds.includes(line.id)), cartId),
  };
  return root;
}
