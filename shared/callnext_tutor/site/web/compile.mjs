// Runs compile.py under the browser's own Python. Usage: node compile.mjs NODE_MODULES FOLDER
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [modules, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(modules, "pyodide/pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/out", folder);
pyodide.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
