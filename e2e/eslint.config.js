import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/test-results/"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Playwright reads a fixture's needs from its first parameter, which must be a pattern even if empty.
  { rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
];
