// Starts Pyodide in a worker and installs the game's Python code.

import { loadPyodide } from "pyodide";
import { deleteSnapshot, getSnapshotUrl, loadSnapshot, storeSnapshot } from "./runtime_snapshot.js";

export const GAME_DIRECTORY = "/game";

export class FetchError extends Error {}
export class UnsupportedBrowserError extends Error {}

/** @param {string} path relative to this version's directory */
const getAssetUrl = (path) => new URL(path, import.meta.url).href;

/** @param {string} path */
export async function fetchBytes(path) {
  try {
    const response = await fetch(getAssetUrl(path));
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch {
    // A network error is reported to the player in the same way as a missing file.
  }
  throw new FetchError(path);
}

/**
 * Returns a promise that rejects if Pyodide's WebAssembly can't be fetched or compiled.
 * Pyodide itself only logs that error, and its promise never settles.
 */
const detectWasmFailure = () =>
  new Promise((_resolve, reject) => {
    WebAssembly.instantiateStreaming = async (source, imports) => {
      try {
        const response = await source;
        if (!response.ok) throw new TypeError(response.statusText);
        return await WebAssembly.instantiate(await response.arrayBuffer(), imports); // accepts any Content-Type
      } catch (error) {
        reject(error instanceof TypeError ? new FetchError("pyodide.asm.wasm") : error);
        throw error;
      }
    };
  });

/**
 * Starts Python with the game's module `moduleName` imported, from a cached snapshot if there is one.
 * It uses Pyodide's private snapshot options, which `test_runtime_snapshot.py` holds to the pinned version.
 * @param {string} moduleName
 * @param {Record<string, string>} env
 */
export async function startPythonWithSnapshot(moduleName, env) {
  const snapshotUrl = getSnapshotUrl(env);
  const snapshot = await loadSnapshot(snapshotUrl);
  const python = await startPython(snapshot ? { _loadSnapshot: snapshot } : { env, _makeSnapshot: true }).catch(
    async (error) => {
      if (snapshot && !(error instanceof FetchError)) await deleteSnapshot();
      throw error;
    },
  );
  // A snapshot freezes the state of the global random generator.
  python.runPython(`import random, ${moduleName}; random.seed()`);
  if (!snapshot) storeSnapshot(snapshotUrl, python.makeMemorySnapshot());
  return python;
}

/** @param {Parameters<typeof loadPyodide>[0] | object} options further options of `loadPyodide` */
export async function startPython(options = {}) {
  const modulePromise = import(getAssetUrl("pyodide.asm.js")).catch((error) => {
    // Safari before 16.4 can't parse Pyodide's static initialization blocks.
    throw error instanceof SyntaxError ? new UnsupportedBrowserError(error.message) : new FetchError("pyodide.asm.js");
  });
  const paths = ["game.zip", "python_stdlib.zip", "pyodide-lock.json"];
  const [{ default: createPyodideModule }, gameZip, stdlibZip, lockFile] = await Promise.all([
    modulePromise,
    ...paths.map(fetchBytes),
  ]);
  const wasmFailure = detectWasmFailure();
  const pyodidePromise = loadPyodide({
    indexURL: getAssetUrl("."),
    packageBaseUrl: getAssetUrl("."),
    lockFileContents: new TextDecoder().decode(lockFile),
    stdLibURL: URL.createObjectURL(new Blob([stdlibZip])),
    createPyodideModule,
    ...options,
  });
  /** @type {import("pyodide").PyodideAPI} */
  const python = await Promise.race([pyodidePromise, wasmFailure]);
  installArchive(python, gameZip, GAME_DIRECTORY);
  return python;
}

/**
 * Extracts `zip` to `directory`, and adds that to `sys.path`.
 * @param {import("pyodide").PyodideAPI} python
 * @param {Uint8Array} zip
 * @param {string} directory
 */
export function installArchive(python, zip, directory) {
  python.unpackArchive(zip, "zip", { extractDir: directory });
  python.pyimport("sys").path.append(directory);
}
