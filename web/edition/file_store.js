// Stores the save directory's files in IndexedDB, in chunks. Each write is one transaction, so a crash leaves all the
// old files or all the new ones. `docs/browser.md` specifies the layout.
//
// Writes use optimistic locking: each stores a new random token, and commits only if the stored token is the one that
// this tab saw last, so only one of two tabs can continue. A Web Lock could be held indefinitely by a frozen mobile tab,
// and Emscripten's IDBFS can't perform this check. Such a tab could also block an upgrade of the database, so layout 2
// keeps the database's version number, and the token locks out tabs that write layout 1.

export const CHUNK_BYTES = 4096; // SQLite's page size

const OBJECT_STORE_NAME = "files";
const TOKEN_KEY = "/mark"; // no file name contains a slash
// A build that knows only layout 1 takes every key for a file name. The slash makes it fail before it writes a file.
const CHUNK_KEY_PREFIX = "chunks/";
const RECORD_KEY_PREFIX = "records/";

/**
 * @typedef {object} FileChange
 * @property {string} name
 * @property {number} chunkCount the file's length in chunks, or 0 if it has been deleted; an empty file has one chunk
 * @property {[number, Uint8Array][]} chunks the changed chunks, with their indices
 * @property {boolean} mayHaveShrunk whether the store may hold the whole file, or chunks from `chunkCount` on
 */
/** @typedef {{tokens: string[], changes: FileChange[]}} RecoveryData `changes` apply to a store with one of `tokens` */
/** @typedef {{bytes: Uint8Array, isChunked: boolean}} StoredFile */

export class WriteConflictError extends Error {}

const generateToken = () => String(crypto.getRandomValues(new Uint32Array(4)));

/** @type {(name: string, firstIndex: number) => IDBKeyRange} */
const getChunkRange = (name, firstIndex) =>
  IDBKeyRange.bound([CHUNK_KEY_PREFIX, name, firstIndex], [CHUNK_KEY_PREFIX, name, Infinity]);

/** @param {IDBTransaction} transaction */
const waitForCommit = (transaction) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new WriteConflictError());
  });

/** @returns {Promise<IDBDatabase>} */
const openDatabase = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open("maxiyatzy", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(OBJECT_STORE_NAME);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * @param {IDBObjectStore} objectStore
 * @param {FileChange[]} changes
 */
function applyChanges(objectStore, changes) {
  for (const { name, chunkCount, chunks, mayHaveShrunk } of changes) {
    if (mayHaveShrunk) {
      objectStore.delete(name);
      objectStore.delete(getChunkRange(name, chunkCount));
    }
    for (const [index, bytes] of chunks) objectStore.put(bytes, [CHUNK_KEY_PREFIX, name, index]);
  }
}

/**
 * Returns the files of either layout, by name.
 * @param {IDBValidKey[]} keys in ascending order
 * @param {Uint8Array[]} values
 */
function assembleFiles(keys, values) {
  /** @type {Map<string, StoredFile>} */
  const files = new Map();
  /** @type {Map<string, Uint8Array[]>} */
  const chunksByName = new Map();
  for (const [index, key] of keys.entries()) {
    if (typeof key === "string" && key !== TOKEN_KEY) files.set(key, { bytes: values[index], isChunked: false });
    if (!Array.isArray(key) || key[0] !== CHUNK_KEY_PREFIX) continue;
    const name = String(key[1]);
    if (!chunksByName.has(name)) chunksByName.set(name, []);
    chunksByName.get(name)?.push(values[index]);
  }
  for (const [name, chunks] of chunksByName) {
    const bytes = new Uint8Array(chunks.reduce((byteCount, chunk) => byteCount + chunk.length, 0));
    for (const [index, chunk] of chunks.entries()) bytes.set(chunk, index * CHUNK_BYTES);
    if (!files.has(name)) files.set(name, { bytes, isChunked: true });
  }
  return files;
}

export class FileStore {
  /** @type {string | undefined} */
  #token;
  #nextToken = generateToken();
  #hasRead = false;
  /** @type {IDBDatabase | null} */
  #database = null;

  /** The tokens that this tab may have left in the store: a write can commit although its connection reports an error. */
  get ownTokens() {
    return this.#token ? [this.#token, this.#nextToken] : [this.#nextToken];
  }

  /**
   * Returns every file, by name, and locks out other tabs. If storage is full, the next write locks them out instead.
   * @param {RecoveryData} [recoveryData] applied first, unless another tab has claimed the store since it was created
   */
  claimFiles(recoveryData) {
    return this.#readFiles(generateToken(), recoveryData).catch(() => this.#readFiles());
  }

  /**
   * Returns the values that `writeChanges` has stored under `recordNames`.
   * @param {string[]} recordNames
   * @returns {Promise<(string | undefined)[]>}
   */
  async readRecords(recordNames) {
    const transaction = (await this.#getDatabase()).transaction(OBJECT_STORE_NAME);
    const objectStore = transaction.objectStore(OBJECT_STORE_NAME);
    const requests = recordNames.map((name) => objectStore.get([RECORD_KEY_PREFIX, name]));
    await waitForCommit(transaction);
    return requests.map((request) => request.result);
  }

  /**
   * Stores file changes and records in one transaction.
   * Rejects with `WriteConflictError`, and changes nothing, if another tab has replaced the token.
   * @param {(isStoreEmpty: boolean) => {changes: FileChange[], records: [string, string][]}} collectWrites must return
   *   everything if `isStoreEmpty`, because the browser may have evicted the data
   */
  async writeChanges(collectWrites) {
    const transaction = (await this.#getDatabase()).transaction(OBJECT_STORE_NAME, "readwrite", {
      durability: "strict",
    });
    const objectStore = transaction.objectStore(OBJECT_STORE_NAME);
    const tokenRequest = objectStore.get(TOKEN_KEY);
    const firstKeyRequest = objectStore.getKey(IDBKeyRange.lowerBound("")); // `count` would visit every chunk
    firstKeyRequest.onsuccess = () => {
      const isEmpty = firstKeyRequest.result === undefined;
      const isOwner = this.#hasRead && [this.#token, this.#nextToken].includes(tokenRequest.result);
      if (!isEmpty && !isOwner) return transaction.abort();
      const { changes, records } = collectWrites(isEmpty);
      objectStore.put(this.#nextToken, TOKEN_KEY);
      applyChanges(objectStore, changes);
      for (const [name, value] of records) objectStore.put(value, [RECORD_KEY_PREFIX, name]);
    };
    await waitForCommit(transaction).catch((error) => {
      throw error instanceof WriteConflictError && !this.#hasRead
        ? new Error("IndexedDB holds a save that couldn't be read")
        : error;
    });
    [this.#token, this.#nextToken, this.#hasRead] = [this.#nextToken, generateToken(), true];
  }

  /**
   * @param {string} [newToken] if given, it is stored in the same transaction
   * @param {RecoveryData} [recoveryData]
   */
  async #readFiles(newToken, recoveryData) {
    const transaction = (await this.#getDatabase()).transaction(OBJECT_STORE_NAME, newToken ? "readwrite" : "readonly");
    const objectStore = transaction.objectStore(OBJECT_STORE_NAME);
    const tokenRequest = objectStore.get(TOKEN_KEY);
    /** @type {IDBRequest[]} */
    let contentRequests = [];
    tokenRequest.onsuccess = () => {
      if (recoveryData?.tokens.includes(tokenRequest.result)) {
        applyChanges(objectStore, recoveryData.changes);
        objectStore.delete(IDBKeyRange.bound([RECORD_KEY_PREFIX], [RECORD_KEY_PREFIX, []])); // they describe the old files
      }
      if (newToken) objectStore.put(newToken, TOKEN_KEY);
      contentRequests = [objectStore.getAllKeys(), objectStore.getAll()];
    };
    await waitForCommit(transaction);
    const files = assembleFiles(contentRequests[0].result, contentRequests[1].result);
    [this.#token, this.#hasRead] = [newToken ?? tokenRequest.result, true];
    return files;
  }

  async #getDatabase() {
    if (!this.#database) {
      const database = await openDatabase();
      database.onclose = database.onversionchange = () => {
        database.close();
        this.#database = null;
      };
      this.#database = database;
    }
    return this.#database;
  }
}
