// Bundles src/ for browsers. Usage: node bundle.mjs NODE_MODULES OUT PACKAGES
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [modules, outdir, packages] = process.argv.slice(2);
const { build } = createRequire(join(modules, "any.js"))("esbuild");
const { info } = JSON.parse(readFileSync(join(modules, "pyodide/pyodide-lock.json"), "utf8"));
const shared = {
  absWorkingDir: fileURLToPath(new URL("src", import.meta.url)),
  nodePaths: [modules],
  outdir,
  bundle: true,
  minify: true,
  target: "es2022",
};

// The page's script is no module, because a browser will not load one from a disk.
const entryPoints = ["main.ts", "style.css", "slides.ts", "slides.css"];
await build({ ...shared, entryPoints, format: "iife" });
await build({
  ...shared,
  entryPoints: ["worker.ts"],
  format: "esm",
  external: ["node:*", "ws"],
  define: { PACKAGES: JSON.stringify(packages), LOCK: JSON.stringify({ info, packages: {} }) },
});

const lock = JSON.parse(readFileSync(join(modules, "../package-lock.json"), "utf8"));
const notices = Object.entries(lock.packages)
  .filter(([name, about]) => name && !about.dev && !about.optional)
  .map(([name, about]) => {
    const folder = join(modules, "..", name);
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    const text = file ? readFileSync(join(folder, file), "utf8") : "";
    return `${name.replace("node_modules/", "")} ${about.version} (${about.license})\n\n${text}`;
  });
writeFileSync(join(outdir, "licences.txt"), notices.join("\n\n"));
