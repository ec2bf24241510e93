// The page's transport to the game worker. It is the browser edition's counterpart of `websocket_transport.js`.

import { getAssetUrl } from "./config.js";
import { showImportProgress } from "./import_progress.js";
import { deleteRecoveryData, loadRecoveryData, storeRecoveryData } from "./recovery_storage.js";
import { getPositionKey } from "./state_cache.js";

/** A module worker reports a parse error and a network error with the same empty event, but `import` distinguishes them. */
const detectWorkerSyntaxError = () =>
  import(getAssetUrl("game_worker.js")).then(
    () => false,
    (error) => error instanceof SyntaxError,
  );

export class WorkerTransport {
  #worker = new Worker(getAssetUrl("game_worker.js"), { type: "module" });
  #tabChannel = new BroadcastChannel("maxiyatzy");
  #sentCount = 0;
  #hasPythonState = false;
  #hasNewerTab = false;
  /** @type {InputMessage[] | null} the input made on the cached state; null unless that state is displayed */
  #queuedMessages = null;
  /** @type {Record<string, string>} */
  #strings = {};
  /** @type {WorkerMessage["state"]} */
  state;

  /** @param {(message: WorkerMessage) => void} onMessage */
  constructor(onMessage) {
    /** @param {WorkerMessage} message */
    const receiveMessage = (message) => {
      if (message.importProgress) return showImportProgress(message.importProgress, this.#strings);
      if (message.recoveryData) return this.#reloadWithRecoveryData(message.recoveryData);
      if (message.state) this.#updateState(message.state, Boolean(message.isCached));
      this.#strings = message.strings ?? this.#strings;
      if (message.errorKey && message.errorKey !== "noCoach") this.#worker.terminate();
      onMessage(message);
    };
    this.#worker.onmessage = ({ data }) => receiveMessage(data);
    this.#worker.onerror = async (event) => {
      const isTooOld = event.message ? event.message.includes("SyntaxError") : await detectWorkerSyntaxError();
      receiveMessage({ errorKey: isTooOld ? "tooOld" : "fetchFailed" });
    };
    // `FileStore` alone keeps the save consistent. This channel only stops an older tab before its next write is rejected.
    // A tab that fails to save holds the only copy of its games, so it keeps running.
    this.#tabChannel.onmessage = () => {
      this.#hasNewerTab = true;
      if (!this.state?.device.is_unsaved) receiveMessage({ errorKey: "otherTabActive" });
    };
    this.#tabChannel.postMessage("opened");
    const publicUrl = location.origin + location.pathname;
    this.sendRequest("startApp", {
      languages: [...navigator.languages],
      publicUrl,
      fragment: location.hash,
      recoveryData: loadRecoveryData(),
    });
  }

  /** Whether `state` reflects every message that has been sent. */
  get isAcknowledged() {
    return this.state?.client.received_count === this.#sentCount;
  }

  /** @param {InputMessage} message */
  sendMessage(message) {
    if (!this.state) return;
    this.#sentCount += 1;
    if (this.#queuedMessages) this.#queuedMessages.push(message);
    else this.sendRequest("receiveMessage", message);
  }

  /**
   * @param {string} requestType a key of `REQUEST_HANDLERS` in `game_worker.js`
   * @param {unknown} [payload]
   */
  sendRequest(requestType, payload) {
    this.#worker.postMessage([requestType, payload]);
  }

  /**
   * Sets `state`. Python's first state releases the queued input if it shows the cached position, and discards it otherwise.
   * @param {Protocol.BrowserState} state
   * @param {boolean} isCached
   */
  #updateState(state, isCached) {
    const [previousState, queuedMessages] = [this.state, this.#queuedMessages];
    this.state = state;
    this.#queuedMessages = isCached ? [] : null;
    document.documentElement.toggleAttribute("data-cached-state", isCached);
    if (isCached || this.#hasPythonState) return;
    this.#hasPythonState = true;
    this.#sentCount = 0;
    if (!state.device.is_unsaved) deleteRecoveryData();
    if (!previousState || getPositionKey(previousState) !== getPositionKey(state)) return;
    for (const message of queuedMessages ?? []) {
      this.sendMessage("snapshot_id" in message ? { ...message, snapshot_id: state.snapshot_id } : message);
    }
  }

  /**
   * Reloads the page, unless that would lose `recoveryData`. The player can then still export the games.
   * @param {import("./file_store.js").RecoveryData} recoveryData
   */
  #reloadWithRecoveryData(recoveryData) {
    if (this.#hasNewerTab || this.state?.client.page || !storeRecoveryData(recoveryData)) return;
    this.#worker.terminate();
    location.reload();
  }
}
