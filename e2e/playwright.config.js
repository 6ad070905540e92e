import { defineConfig } from "@playwright/test";

import { getLaunchOptions } from "./support/browser.js";

export default defineConfig({
  testDir: "tests",
  // Frames are drawn in software, which takes every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  // A held key or a drag can fall between two software frames on a busy host. The report lists such a test as flaky.
  retries: process.env.CI ? 2 : 0,
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 }, reducedMotion: "reduce", actionTimeout: 60_000, launchOptions: getLaunchOptions() },
});
