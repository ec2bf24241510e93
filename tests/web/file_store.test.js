// Runs `SaveDirectory` on Pyodide's real file system and a simulated IndexedDB.

import "fake-indexeddb/auto";
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { IDBFactory } from "fake-indexeddb";
import { loadPyodide } from "pyodide";
import { CHUNK_BYTES, FileStore } from "../../web/edition/file_store.js";
import { SAVE_DIRECTORY, SaveDirectory } from "../../web/edition/save_directory.js";

const { FS: fileSystem } = await loadPyodide();
const getPath = (name) => `${SAVE_DIRECTORY}/${name}`;
const listNames = () => fileSystem.readdir(SAVE_DIRECTORY).filter((name) => !name.startsWith("."));
const persistFiles = (directory, records = {}) => directory.persistFiles(() => records);

async function openDirectory(recoveryData) {
  if (fileSystem.analyzePath(SAVE_DIRECTORY).exists) {
    for (const name of listNames()) fileSystem.unlink(getPath(name));
    fileSystem.rmdir(SAVE_DIRECTORY);
  }
  const directory = new SaveDirectory();
  directory.claimStore(recoveryData);
  await directory.restoreFiles(fileSystem);
  return directory;
}

function writeText(name, text, position = 0) {
  const stream = fileSystem.open(getPath(name), fileSystem.analyzePath(getPath(name)).exists ? "r+" : "w");
  fileSystem.write(stream, new TextEncoder().encode(text), 0, text.length, position);
  fileSystem.close(stream);
}

const readLocalTexts = () =>
  Object.fromEntries(listNames().map((name) => [name, new TextDecoder().decode(fileSystem.readFile(getPath(name)))]));

/** Calls `operation` with the object store, and returns the results of the requests that it returns. */
const accessStore = (operation) =>
  new Promise((resolve) => {
    const request = indexedDB.open("maxiyatzy", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("files");
    request.onsuccess = () => {
      const transaction = request.result.transaction("files", "readwrite");
      const requests = operation(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(requests.map(({ result }) => result));
      request.result.close();
    };
  });

/** Returns the stored files, and restores the token so that the writer can continue. */
async function readStoredTexts() {
  const [token] = await accessStore((store) => [store.get("/mark")]);
  const files = await new FileStore().claimFiles();
  await accessStore((store) => [store.put(token, "/mark")]);
  return Object.fromEntries([...files].map(([name, { bytes }]) => [name, new TextDecoder().decode(bytes)]));
}

async function createSave(text = "1") {
  const directory = await openDirectory();
  writeText("save", text);
  assert.equal(await persistFiles(directory, { state: "first" }), "");
  return directory;
}

/** Makes a move while every transaction fails as in WebKit, and returns the recovery data after each attempt. */
async function loseConnection(context, directory, errorName = "UnknownError") {
  const { mock } = context.mock.method(IDBDatabase.prototype, "transaction", () => {
    throw new DOMException("Connection to Indexed Database server lost", errorName);
  });
  writeText("save", "2");
  const results = [];
  for (let attempt = 0; attempt < 3; attempt++) {
    assert.equal(await persistFiles(directory), "refused");
    results.push(directory.collectRecoveryData());
  }
  mock.restore();
  return results;
}

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

test("a write stores only its chunks, the changed records and the token, in one transaction", async (context) => {
  const directory = await createSave("x".repeat(100 * CHUNK_BYTES));
  const putCalls = context.mock.method(IDBObjectStore.prototype, "put").mock;
  writeText("save", "ab", 8 * CHUNK_BYTES - 1);
  await persistFiles(directory, { state: "first", strings: "new" });
  assert.deepEqual(
    putCalls.calls.map((call) => call.arguments[1]),
    ["/mark", ["chunks/", "save", 7], ["chunks/", "save", 8], ["records/", "strings"]],
  );
  assert.equal(putCalls.calls[1].arguments[0].buffer.byteLength, CHUNK_BYTES);
  assert.equal(new Set(putCalls.calls.map((call) => call.this.transaction)).size, 1);
});

test("the store equals the directory after random writes, truncations, renames and deletions", async () => {
  const directory = await openDirectory();
  let seed = 1;
  const getRandom = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const getOffset = () => getRandom(5) * CHUNK_BYTES + [0, 1, 2000, CHUNK_BYTES - 1][getRandom(4)];
  for (let step = 0; step < 500; step++) {
    const name = `file${getRandom(3)}`;
    const operationIndex = listNames().includes(name) ? getRandom(8) : 0;
    if (operationIndex < 3) writeText(name, String(step % 10).repeat(getOffset()), getOffset());
    else if (operationIndex < 6) fileSystem.truncate(getPath(name), getOffset());
    else if (operationIndex < 7) fileSystem.rename(getPath(name), getPath(`file${getRandom(3)}`));
    else fileSystem.unlink(getPath(name));
    if (getRandom(3)) continue;
    assert.equal(await persistFiles(directory), "");
    assert.deepEqual(await readStoredTexts(), readLocalTexts(), `step=${step}`);
  }
});

test("layout 2 opens whole", async () => {
  const storedChunks = [
    ["save", 0, "s".repeat(4096)],
    ["save", 1, "end"],
    ["empty", 0, ""],
  ];
  await accessStore((store) => [
    ...storedChunks.map(([name, index, text]) => store.put(new TextEncoder().encode(text), ["chunks/", name, index])),
    store.put("{}", ["records/", "state"]),
  ]);
  await openDirectory();
  assert.deepEqual(readLocalTexts(), { save: `${"s".repeat(4096)}end`, empty: "" });
});

test("layout 1 opens whole, and the first write converts it", async () => {
  const expectedTexts = { save: "s".repeat(CHUNK_BYTES + 1), backup: "b", empty: "" };
  await accessStore((store) =>
    Object.entries(expectedTexts).map(([name, text]) => store.put(new TextEncoder().encode(text), name)),
  );
  const directory = await openDirectory();
  assert.deepEqual(readLocalTexts(), expectedTexts);
  await persistFiles(directory);
  assert.deepEqual(await readStoredTexts(), expectedTexts);
  const [keys] = await accessStore((store) => [store.getAllKeys()]);
  for (const key of keys.filter((key) => key !== "/mark")) {
    assert.throws(() => fileSystem.writeFile(getPath(String(key)), ""), undefined, `an older build can restore ${key}`);
  }
});

test("a tab can't write after another tab has claimed the files", async () => {
  const directory = await createSave();
  await new FileStore().claimFiles();
  writeText("save", "2");
  assert.equal(await persistFiles(directory, { state: "second" }), "otherTabActive");
  assert.deepEqual(await readStoredTexts(), { save: "1" });
  assert.deepEqual(await directory.readRecords(["state"]), ["first"]);
});

test("a save that hasn't been read is never overwritten", async () => {
  await createSave();
  const changes = [{ name: "save", chunkCount: 0, chunks: [], mayHaveShrunk: true }];
  await assert.rejects(
    new FileStore().writeChanges(() => ({ changes, records: [] })),
    /couldn't be read/,
  );
  assert.deepEqual(await readStoredTexts(), { save: "1" });
});

test("every chunk is written again after the browser has deleted the database", async () => {
  const directory = await createSave("x".repeat(3 * CHUNK_BYTES));
  await new Promise((resolve) => (indexedDB.deleteDatabase("maxiyatzy").onsuccess = resolve));
  writeText("backup", "1");
  await persistFiles(directory);
  assert.deepEqual(await readStoredTexts(), readLocalTexts());
});

test("the third connection error yields recovery data, which the next start applies", async (context) => {
  const results = await loseConnection(context, await createSave());
  assert.deepEqual(results.map(Boolean), [false, false, true]);
  const directory = await openDirectory(results[2]);
  assert.deepEqual(await readStoredTexts(), { save: "2" });
  assert.deepEqual(await directory.readRecords(["state"]), [undefined]);
});

test("recovery data is ignored after another tab has claimed the store", async (context) => {
  const results = await loseConnection(context, await createSave());
  await new FileStore().claimFiles();
  await openDirectory(results[2]);
  assert.deepEqual(await readStoredTexts(), { save: "1" });
});

test("another error, or a store that has never been written, yields no recovery data", async (context) => {
  assert.equal((await loseConnection(context, await createSave(), "SecurityError"))[2], undefined);
  assert.equal((await loseConnection(context, await openDirectory()))[2], undefined);
});
