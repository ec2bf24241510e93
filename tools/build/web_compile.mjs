// Runs web_compile.py in Pyodide, on the directory given as the first argument.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.mountNodeFS("/work", process.argv[2]);
python.runPython(readFileSync(new URL("web_compile.py", import.meta.url), "utf8"));
