// Runs the Python application in Pyodide. Each task is followed by a save, and only then by an update to the page.

import { CoachClient } from "./coach_client.js";
import { FetchError, startPythonWithSnapshot, UnsupportedBrowserError } from "./python_runtime.js";
import { SAVE_DIRECTORY, SaveDirectory } from "./save_directory.js";
import { CACHE_RECORD_NAMES, decodeCachedUpdate, encodeCachedUpdate } from "./state_cache.js";

const APP_MODULE = "maxiyatzy.webapp.browser.browser_app";
const BOT_TICK_MS = 50;
const SAVE_RETRY_MS = 2000;
const MAX_IMPORT_COPY_BYTES = 50_000_000;
const PROGRESS_INTERVAL_MS = 100;
const BUILD_ID = import.meta.url; // includes the version directory
const DOWNLOAD_DIRECTORY = "/outbox";
const IMPORT_DIRECTORY = "/inbox";

const saveDirectory = new SaveDirectory();
const coachClient = new CoachClient(
  (response) => enqueueTask(() => app.coach_executor.receive_response(response)),
  (message) => (message.errorKey === "internalError" ? stopWithError(message) : postMessage(message)),
);
/** @type {import("pyodide").PyodideAPI} */
let python;
/** @type {ReturnType<import("pyodide").PyodideAPI["pyimport"]>} */
let app;
let queue = Promise.resolve();
let isStopped = false;
let isStorageTemporary = false;
let storageError = "";
let lastUpdateTime = 0;
let lastProgressTime = 0;
/** @type {Protocol.BrowserUpdate} the latest value of each field */
const latestUpdate = {};
/** @type {ReturnType<typeof setTimeout> | undefined} */
let tickTimer;

/** @type {Record<string, (payload: never) => unknown>} by the request type that the page sends */
const REQUEST_HANDLERS = {
  startApp,
  receiveMessage: (/** @type {object} */ message) => app.receive_message(JSON.stringify(message)),
  finishFlight: (/** @type {number} */ flightId) => app.finish_flight(flightId),
  skipBotDelay: () => app.skip_bot_delay(),
  openLink: (/** @type {string} */ fragment) => app.open_link(fragment),
  setStorageTemporary: (/** @type {boolean} */ isTemporary) => (isStorageTemporary = isTemporary),
  importSaveFile,
  refreshState: () => undefined, // only triggers an update, since the date may have changed
};

/**
 * @param {{languages: string[], publicUrl: string, fragment: string, recoveryData: WorkerMessage["recoveryData"]}} options
 */
async function startApp({ languages, publicUrl, fragment, recoveryData }) {
  // A link or recovered moves may change the position, so the cached state would mislead.
  const cacheRecords = fragment || recoveryData ? [] : await saveDirectory.readRecords(CACHE_RECORD_NAMES);
  const cachedUpdate = decodeCachedUpdate(cacheRecords, BUILD_ID);
  if (cachedUpdate) postMessage(cachedUpdate);
  saveDirectory.claimStore(recoveryData);
  python = await startPythonWithSnapshot(APP_MODULE, { LANGUAGE: languages.join(":"), LANG: languages[0] ?? "" });
  await saveDirectory.restoreFiles(python.FS);
  for (const directory of [IMPORT_DIRECTORY, DOWNLOAD_DIRECTORY]) python.FS.mkdir(directory);
  app = python.pyimport(APP_MODULE).BrowserApp(SAVE_DIRECTORY, DOWNLOAD_DIRECTORY, publicUrl);
  app.set_import_listener(postImportProgress);
  app.open_link(fragment);
}

/**
 * @param {number} processedCount
 * @param {number} totalCount
 */
function postImportProgress(processedCount, totalCount) {
  if (processedCount < totalCount && performance.now() - lastProgressTime < PROGRESS_INTERVAL_MS) return;
  lastProgressTime = performance.now();
  postMessage({ importProgress: [processedCount, totalCount] });
}

/**
 * Mounts `file`, so that an oversized one is rejected without being read. A smaller one is then copied to memory,
 * because SQLite reads a page at a time, and each read of a mounted file is slow.
 * @param {File} file
 */
function importSaveFile(file) {
  const fileSystem = python.FS;
  fileSystem.mount(fileSystem.filesystems.WORKERFS, { blobs: [{ name: "import", data: file }] }, IMPORT_DIRECTORY);
  const mountedPath = `${IMPORT_DIRECTORY}/import`;
  const path = file.size <= MAX_IMPORT_COPY_BYTES ? `${IMPORT_DIRECTORY}-copy` : mountedPath;
  if (path !== mountedPath) fileSystem.writeFile(path, fileSystem.readFile(mountedPath));
  app.import_save_file(path);
  if (path !== mountedPath) fileSystem.unlink(path);
  fileSystem.unmount(IMPORT_DIRECTORY);
}

/** @param {() => unknown} task */
function enqueueTask(task) {
  queue = queue.then(() => (isStopped ? undefined : runTask(task))).catch(handleFatalError);
}

/** @param {() => unknown} task */
async function runTask(task) {
  clearTimeout(tickTimer);
  await task();
  const now = performance.now();
  app.update_session(Math.min(now - lastUpdateTime, 4 * BOT_TICK_MS) / 1000);
  lastUpdateTime = now;
  // The state is collected first, so that it is cached in the save's transaction. It is posted only afterwards.
  let update = collectUpdate();
  const previousError = storageError;
  storageError = await saveDirectory.persistFiles((hasFileChanges) =>
    encodeCachedUpdate(latestUpdate, BUILD_ID, hasFileChanges),
  );
  if (storageError === "otherTabActive") return stopWithError({ errorKey: storageError });
  if (storageError !== previousError) update = collectUpdate(update);
  if (update) postUpdate(update);
  const recoveryData = saveDirectory.collectRecoveryData();
  if (recoveryData) postMessage({ recoveryData });
  forwardCoachRequests();
  if (app.needs_tick || storageError)
    tickTimer = setTimeout(enqueueTask, app.needs_tick ? BOT_TICK_MS : SAVE_RETRY_MS, () => {});
}

/**
 * Returns what has changed in Python, merged into `unpostedUpdate`.
 * @param {WorkerMessage} [unpostedUpdate]
 * @returns {WorkerMessage | undefined}
 */
function collectUpdate(unpostedUpdate) {
  app.set_storage_status(storageError || (isStorageTemporary ? "temporary" : ""));
  const json = app.collect_updates();
  if (!json) return unpostedUpdate;
  /** @type {WorkerMessage} */
  const update = JSON.parse(json);
  Object.assign(latestUpdate, update);
  return {
    ...unpostedUpdate,
    ...update,
    effects: [...(unpostedUpdate?.effects ?? []), ...(update.effects ?? [])],
    platform_requests: [...(unpostedUpdate?.platform_requests ?? []), ...(update.platform_requests ?? [])],
  };
}

/** @param {WorkerMessage} message */
function postUpdate(message) {
  for (const request of message.platform_requests ?? []) {
    if (request.kind !== "DownloadFile") continue;
    message.filesByPath = { ...message.filesByPath, [request.path]: new Uint8Array(python.FS.readFile(request.path)) };
    python.FS.unlink(request.path);
  }
  postMessage(message);
}

function forwardCoachRequests() {
  for (
    let coachRequest = app.coach_executor.pop_request();
    coachRequest;
    coachRequest = app.coach_executor.pop_request()
  ) {
    coachClient.sendRequest({ modelFileName: coachRequest.model_file_name, payload: coachRequest.payload.toJs() });
    coachRequest.destroy();
  }
}

/** @param {unknown} error */
function handleFatalError(error) {
  const isTooOld = error instanceof WebAssembly.CompileError || error instanceof UnsupportedBrowserError;
  const errorKey = error instanceof FetchError ? "fetchFailed" : isTooOld ? "tooOld" : "internalError";
  stopWithError({ errorKey, detail: String(error) });
}

/** @param {WorkerMessage} message */
function stopWithError(message) {
  isStopped = true;
  postMessage(message);
}

// The page imports this module to diagnose a failed start, and must not get this handler.
if ("WorkerGlobalScope" in self)
  self.onmessage = ({ data: [requestType, payload] }) =>
    enqueueTask(() => REQUEST_HANDLERS[requestType](/** @type {never} */ (payload)));
