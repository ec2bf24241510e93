// Runs the coach in a second Pyodide instance, so that it never blocks input. Requests are handled in order.

import { FetchError, fetchBytes, GAME_DIRECTORY, installArchive, startPython } from "./python_runtime.js";

const RETRY_MS = 3000;

/**
 * Repeats `operation` for as long as it rejects with `FetchError`, and reports each failure.
 * @template Result
 * @param {() => Promise<Result>} operation
 */
async function retryOnFetchError(operation) {
  for (;;) {
    try {
      return await operation();
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      postMessage({ errorKey: "noCoach" });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function startPythonWithNumpy() {
  const [numpyZip, python] = await Promise.all([
    retryOnFetchError(() => fetchBytes("numpy.zip")),
    retryOnFetchError(startPython),
  ]);
  installArchive(python, numpyZip, "/numpy");
  return python;
}

const pythonPromise = startPythonWithNumpy();

/** @param {import("./coach_client.js").CoachRequest} request */
async function handleRequest({ modelFileName, payload }) {
  const python = await pythonPromise;
  const modelPath = `${GAME_DIRECTORY}/models/coach/${modelFileName}`; // game.zip has an empty placeholder there
  if (!python.FS.stat(modelPath).size) {
    python.FS.writeFile(modelPath, await retryOnFetchError(() => fetchBytes(`coach/${modelFileName}`)));
  }
  const response = python.pyimport("maxiyatzy.webapp.browser.executors").execute_request(payload);
  postMessage({ response: response.toJs() });
  response.destroy();
}

let queue = Promise.resolve();
self.onmessage = ({ data }) => {
  queue = queue
    .then(() => handleRequest(data))
    .catch((error) => postMessage({ errorKey: "internalError", detail: String(error) }));
};
