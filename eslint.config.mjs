// @ts-check
import js from "@eslint/js";

// The page's scripts are joined into one, so they share their names. tsc checks that each name is
// defined, and test_report_page.py that none is defined twice.
export default [
  { ...js.configs.recommended, files: ["eslint.config.mjs"] },
  {
    files: ["src/robustgram/reports/page/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      ...js.configs.recommended.rules,
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-control-regex": "off",
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-unused-expressions": "error",
      "one-var": ["error", "never"],
    },
  },
];
