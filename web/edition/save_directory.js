// Synchronizes Python's in-memory save directory with IndexedDB.

import { ChangeTracker } from "./change_tracker.js";
import { FileStore, WriteConflictError } from "./file_store.js";

export const SAVE_DIRECTORY = "/saves";

const CONNECTION_ERROR_NAMES = ["UnknownError", "InvalidStateError"];
const MAX_CONNECTION_ERROR_COUNT = 3;

export class SaveDirectory {
  #store = new FileStore();
  /** @type {Promise<Map<string, import("./file_store.js").StoredFile>> | undefined} */
  #storedFiles;
  /** @type {ChangeTracker | undefined} */
  #tracker;
  /** @type {Record<string, string>} */
  #storedRecords = {};
  #hasUnsavedChanges = false; // displayed moves that only an export can preserve if another tab claims the store
  #hasWritten = false;
  #connectionErrorCount = 0; // consecutive

  /**
   * Returns the records' values, or an empty array if the store can't be read.
   * @param {string[]} recordNames
   */
  readRecords(recordNames) {
    return this.#store.readRecords(recordNames).catch(() => []);
  }

  /**
   * Locks out other tabs, and starts reading the files for `restoreFiles`.
   * @param {import("./file_store.js").RecoveryData} [recoveryData]
   */
  claimStore(recoveryData) {
    this.#storedFiles = this.#store.claimFiles(recoveryData).catch(() => new Map()); // `persistFiles` reports the error
  }

  /** @param {import("pyodide").PyodideAPI["FS"]} fileSystem */
  async restoreFiles(fileSystem) {
    const storedFiles = [...((await this.#storedFiles) ?? [])];
    this.#storedFiles = undefined;
    fileSystem.mkdir(SAVE_DIRECTORY);
    for (const [name, { bytes }] of storedFiles) fileSystem.writeFile(`${SAVE_DIRECTORY}/${name}`, bytes);
    this.#tracker = new ChangeTracker(fileSystem, SAVE_DIRECTORY);
    this.#tracker.markStored(storedFiles.filter(([, file]) => !file.isChunked).map(([name]) => name));
  }

  /**
   * Stores the changed chunks and the changed records in one transaction.
   * @param {(hasFileChanges: boolean) => Record<string, string>} buildRecords returns data derived from the files
   * @returns {Promise<"" | "full" | "refused" | "otherTabActive">} an error code, or "" if the files are stored
   */
  async persistFiles(buildRecords) {
    const tracker = this.#tracker;
    if (!tracker) throw new Error("persistFiles was called before restoreFiles");
    const changes = tracker.collectChanges();
    const records = buildRecords(changes.length > 0);
    const changedRecords = Object.entries(records).filter(([name, value]) => this.#storedRecords[name] !== value);
    if (!changes.length && !changedRecords.length) return "";
    try {
      await this.#store.writeChanges((isStoreEmpty) => {
        if (!isStoreEmpty) return { changes, records: changedRecords };
        this.#storedRecords = {};
        return { changes: tracker.collectChanges(true), records: Object.entries(records) };
      });
    } catch (error) {
      if (error instanceof WriteConflictError && !this.#hasUnsavedChanges) return "otherTabActive";
      if (!changes.length) return ""; // no move is at risk
      const errorName = error instanceof Error ? error.name : "";
      this.#hasUnsavedChanges = true;
      this.#connectionErrorCount = CONNECTION_ERROR_NAMES.includes(errorName) ? this.#connectionErrorCount + 1 : 0;
      return errorName === "QuotaExceededError" ? "full" : "refused";
    }
    tracker.markStored();
    Object.assign(this.#storedRecords, records);
    [this.#hasUnsavedChanges, this.#hasWritten, this.#connectionErrorCount] = [false, true, 0];
    return "";
  }

  /**
   * Returns the unsaved changes if a connection that has worked keeps failing. After WebKit's network process has
   * died, only a reload of the page restores IndexedDB (WebKit pull request 60094).
   * @returns {import("./file_store.js").RecoveryData | undefined}
   */
  collectRecoveryData() {
    if (!this.#tracker || !this.#hasWritten || this.#connectionErrorCount < MAX_CONNECTION_ERROR_COUNT) return;
    return { tokens: this.#store.ownTokens, changes: this.#tracker.collectChanges() };
  }
}
