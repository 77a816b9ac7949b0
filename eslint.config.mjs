// @ts-check
import js from "@eslint/js";

// The page's scripts are joined into one, so they share their names, which tsc checks.
export default [
  { ...js.configs.recommended, files: ["eslint.config.mjs"] },
  {
    files: ["src/robustgram/reports/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      ...js.configs.recommended.rules,
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-control-regex": "off",
      "no-unassigned-vars": "off",
    },
  },
];
