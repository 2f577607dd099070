// Calls a function of a source file: caller.js FILE FUNCTION SIZE...
const [path, name, ...sizes] = process.argv.slice(2);
const finder = `typeof ${name} === "function" ? ${name} : (size) => new Solution().${name}(size)`;

async function load() {
  // An ES module comes with one more export, which is the function to call.
  if (path.endsWith(".mjs")) return (await import(require("url").pathToFileURL(path))).queenlabCall;
  const source = require("fs").readFileSync(path, "utf8").replace(/^#!.*/, "");
  const inner = { exports: {} };
  return new Function("module", "exports", "require", `${source}\n;return ${finder};`)(inner, inner.exports, require);
}

load().then((call) => {
  for (const size of sizes) {
    console.log("\n@CALL@");
    const result = call(Number(size));
    if (result !== undefined && typeof result !== "boolean") console.log(`\n@RESULT@\n${JSON.stringify(result)}`);
  }
});
