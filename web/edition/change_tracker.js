// Finds the changed chunks of a directory's files by observing the writes to Emscripten's MEMFS.
// It depends on MEMFS's operation table and node fields, so `tests/web/file_store.test.js` runs it in the real Pyodide.

import { CHUNK_BYTES } from "./file_store.js";

/** @typedef {{mode: number, usedBytes: number, contents: Uint8Array}} FileNode */
/** @typedef {import("./file_store.js").FileChange} FileChange */

/** @param {FileNode} node */
const countChunks = (node) => Math.max(1, Math.ceil(node.usedBytes / CHUNK_BYTES));

export class ChangeTracker {
  #fileSystem;
  #directory;
  /** @type {Map<string, FileNode | null>} by name; null if the stored file must be rewritten completely */
  #storedNodes = new Map();
  /** @type {WeakMap<FileNode, {dirtyIndices: Set<number>, wasResized: boolean}>} the writes since `markStored` */
  #writesByNode = new WeakMap();

  /**
   * @param {import("pyodide").PyodideAPI["FS"]} fileSystem
   * @param {string} directory
   */
  constructor(fileSystem, directory) {
    this.#fileSystem = fileSystem;
    this.#directory = directory;
    const { stream: streamOperations, node: nodeOperations } = fileSystem.filesystems.MEMFS.ops_table.file;
    const [{ write }, { setattr }] = [streamOperations, nodeOperations];
    /** @type {(stream: {node: FileNode}, ...rest: [Uint8Array, number, number, number, boolean]) => number} */
    streamOperations.write = (stream, buffer, offset, length, position, canOwn) => {
      this.#markDirty(stream.node, Math.min(position, stream.node.usedBytes), position + length);
      return write(stream, buffer, offset, length, position, canOwn);
    };
    /** @type {(node: FileNode, attributes: {size?: number}) => void} */
    nodeOperations.setattr = (node, attributes) => {
      const { size = node.usedBytes } = attributes;
      const writes = this.#writesByNode.get(node);
      if (writes && size !== node.usedBytes) {
        writes.wasResized = true;
        this.#markDirty(node, Math.min(size, node.usedBytes), Math.max(size, node.usedBytes));
      }
      setattr(node, attributes);
    };
  }

  /**
   * Records that the store holds the current files.
   * @param {string[]} unchunkedNames the files that the next write must convert to chunks
   */
  markStored(unchunkedNames = []) {
    const nodes = this.#listNodes();
    for (const node of nodes.values()) this.#writesByNode.set(node, { dirtyIndices: new Set(), wasResized: false });
    this.#storedNodes = new Map(nodes);
    for (const name of unchunkedNames) this.#storedNodes.set(name, null);
  }

  /** Returns the changes since `markStored`, or every chunk if `includesUnchanged`. */
  collectChanges(includesUnchanged = false) {
    const nodes = this.#listNodes();
    /** @type {FileChange[]} */
    const changes = [...this.#storedNodes.keys()]
      .filter((name) => !nodes.has(name))
      .map((name) => ({ name, chunkCount: 0, chunks: [], mayHaveShrunk: true }));
    for (const [name, node] of nodes) {
      const chunkCount = countChunks(node);
      const writes = !includesUnchanged && this.#storedNodes.get(name) === node && this.#writesByNode.get(node);
      if (writes && !writes.dirtyIndices.size) continue;
      const indices = writes ? [...writes.dirtyIndices] : [...Array(chunkCount).keys()];
      const bytes = node.contents.subarray(0, node.usedBytes);
      /** @type {FileChange["chunks"]} IndexedDB would clone the whole buffer of a subarray, so each chunk is a copy */
      const chunks = indices
        .filter((index) => index < chunkCount)
        .map((index) => [index, bytes.slice(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES)]);
      changes.push({ name, chunkCount, chunks, mayHaveShrunk: !writes || writes.wasResized });
    }
    return changes;
  }

  /**
   * @param {FileNode} node
   * @param {number} startOffset
   * @param {number} endOffset exclusive
   */
  #markDirty(node, startOffset, endOffset) {
    const writes = this.#writesByNode.get(node);
    if (!writes) return;
    for (let index = Math.floor(startOffset / CHUNK_BYTES); index * CHUNK_BYTES < endOffset; index++) {
      writes.dirtyIndices.add(index);
    }
  }

  #listNodes() {
    const { node } = this.#fileSystem.lookupPath(this.#directory, {});
    const { contents } = /** @type {{contents: Record<string, FileNode>}} */ (/** @type {unknown} */ (node));
    return new Map(Object.entries(contents).filter(([, child]) => this.#fileSystem.isFile(child.mode)));
  }
}
