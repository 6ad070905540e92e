// Fixtures: a server with an unfurnished flat, which is allowed to reach a running mock store.
import { test as base } from "../support/test.js";
import { Store, allowStores } from "./index.js";

/** @typedef {{store: Store, other: Store}} Fixtures */

/** @type {(fixtures: object, use: (store: Store) => Promise<void>) => Promise<void>} */
const provideStore = async ({}, use) => {
  const store = await new Store().start();
  await use(store);
  store.stop();
};

export const test = /** @type {typeof base.extend<Fixtures>} */ (base.extend)({
  store: provideStore,
  other: provideStore,
  alcove: async ({ stopped, store }, use) => {
    allowStores(stopped, [store]);
    await stopped.start();
    await stopped.importFlat();
    await use(stopped);
  },
});
