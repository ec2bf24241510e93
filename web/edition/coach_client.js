// The game worker's client of the coach worker. It starts that worker on the first request.

const RETRY_MS = 3000;

/** @typedef {{modelFileName: string, payload: Uint8Array}} CoachRequest `payload` is a pickled method call */

export class CoachClient {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {CoachRequest[]} */
  #pendingRequests = [];
  #hasError = false;
  #onResponse;
  #onError;

  /**
   * @param {(response: Uint8Array) => void} onResponse
   * @param {(message: WorkerMessage) => void} onError receives an empty `errorKey` when the error has cleared
   */
  constructor(onResponse, onError) {
    this.#onResponse = onResponse;
    this.#onError = onError;
  }

  /** @param {CoachRequest} request */
  sendRequest(request) {
    this.#pendingRequests.push(request);
    if (this.#worker) this.#worker.postMessage(request);
    else this.#startWorker();
  }

  #startWorker() {
    this.#worker = new Worker(new URL("coach_worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#receiveMessage(data);
    this.#worker.onerror = () => {
      this.#worker?.terminate();
      this.#receiveMessage({ errorKey: "noCoach" });
      setTimeout(() => this.#startWorker(), RETRY_MS);
    };
    for (const request of this.#pendingRequests) this.#worker.postMessage(request);
  }

  /** @param {{response?: Uint8Array, errorKey?: string, detail?: string}} message */
  #receiveMessage({ response, errorKey = "", detail }) {
    if (errorKey === "internalError" || this.#hasError !== Boolean(errorKey)) this.#onError({ errorKey, detail });
    this.#hasError = Boolean(errorKey);
    if (!response) return;
    this.#pendingRequests.shift();
    this.#onResponse(response);
  }
}
