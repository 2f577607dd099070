// Calls a function of a source file: caller.js FILE FUNCTION SIZE...
const [path, name, ...sizes] = process.argv.slice(2);
const source = require("fs").readFileSync(path, "utf8").replace(/^#!.*/, "").replace(/^export\s+(default\s+)?(?=\w+\s+\w)|^export\b.*/gm, "");
const finder = `typeof ${name} === "function" ? ${name} : (size) => new Solution().${name}(size)`;
const inner = { exports: {} };
const call = new Function("module", "exports", "require", `${source}\n;return ${finder};`)(inner, inner.exports, require);

for (const size of sizes) {
  console.log("\n@CALL@");
  const result = call(Number(size));
  if (result !== undefined && typeof result !== "boolean") console.log(`\n@RESULT@\n${JSON.stringify(result)}`);
}
