// Fixtures: a server with an empty data directory, which may reach four stand-ins and has no other Global Catalog.
import { test as base, expect } from "../support/test.js";
import { createPng, createProductPage } from "./fixtures.js";
import { GlobalCatalog } from "./global-catalog.js";
import { allowStores } from "./index.js";
import { MerchantFeed } from "./merchant-feed.js";
import { StandInServer } from "./server.js";
import { WooCommerceShop } from "./woocommerce.js";

/** @typedef {{shop: StandInServer, other: StandInServer, globalCatalog: GlobalCatalog, woo: WooCommerceShop, feed: MerchantFeed}} Fixtures */

/**
 * @template {StandInServer} T
 * @param {T} server
 * @param {(server: T) => Promise<void>} use
 */
async function provideServer(server, use) {
  await use(await server.start());
  server.stop();
  expect(server.violations).toEqual([]);
}

export const test = /** @type {typeof base.extend<Fixtures>} */ (base.extend)({
  shop: ({}, use) =>
    provideServer(new StandInServer(), (shop) => {
      shop.files["/alder"] = { headers: { "content-type": "text/html" }, body: createProductPage(shop.url) };
      shop.files["/photo.png"] = { body: createPng() };
      return use(shop);
    }),
  // A server that the `allow` setting does not list.
  other: ({}, use) => provideServer(new StandInServer(), use),
  globalCatalog: ({}, use) => provideServer(new GlobalCatalog(), use),
  woo: ({}, use) => provideServer(new WooCommerceShop(), use),
  feed: ({}, use) => provideServer(new MerchantFeed(), use),
  alcove: async ({ stopped, shop, globalCatalog, woo, feed }, use) => {
    allowStores(stopped, [shop, globalCatalog, woo, feed], globalCatalog.formatSettings());
    await use(await stopped.start());
  },
});
