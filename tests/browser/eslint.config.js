// Paths are relative to the top of the checkout, where run.sh starts eslint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["src/view/page/*.js"], languageOptions: { globals: globals.browser } },
  {
    // The tests hold functions that run in the page.
    files: ["tests/browser/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
