import javascript from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build/", "dist/", "coverage/"]),
  javascript.configs.recommended,
  {
    files: ["js/**/*.ts", "examples_web/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    // The runtime knows no platform.
    files: ["js/runtime/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: ["node:*", "../*"] }],
      "no-restricted-globals": ["error", "process", "Buffer", "setImmediate", "window", "document", "fetch"],
    },
  },
  { files: ["**/*.js"], ignores: ["examples_web/"], languageOptions: { globals: globals.node } },
  { files: ["examples_web/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests_wasm/**"], languageOptions: { globals: globals.jest } },
);
