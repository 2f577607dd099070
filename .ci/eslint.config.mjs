// The rules for the scripts of the pages. Each script declares the names that it shares with the others.
import js from "@eslint/js";

export default [js.configs.recommended, { files: ["**/*.js"], languageOptions: { sourceType: "script" } }];
