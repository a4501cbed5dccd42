import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { files: ["**/*.js"], rules: { ...js.configs.recommended.rules, eqeqeq: "error" } },
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // The page joins these modules by dropping their imports, so a name must stay the same.
      "no-restricted-syntax": [
        "error",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
        "ExportDefaultDeclaration",
      ],
    },
  },
  {
    files: ["tests/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["styles/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      // The variables are in theme.css.
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      // What an older browser lacks beyond `light-dark()` only costs polish.
      "css/use-baseline": "off",
    },
  },
];
