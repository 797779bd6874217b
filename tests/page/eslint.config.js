import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Text must stay text." }))],
    },
  },
  { files: ["tests/page/**/*.js", "playground/*.js"], languageOptions: { globals: globals.node } },
  { files: ["playground/page/*.js"], languageOptions: { globals: { PACKED_ENGINE: "readonly", WORKER_SOURCE: "readonly" } } },
];
