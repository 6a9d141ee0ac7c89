import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// Every script is checked but those that tsconfig.json names, which share one scope and have no types.
const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"));

export default [
  { ignores: [".*/", ...exclude] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["bayeslab/views/web/*.js"], languageOptions: { sourceType: "script" } },
];
