// Caches the memory of a Python runtime that has imported the game, so that a return visit skips its start-up.
// A snapshot is taken before the save is read, so it holds nothing of the player's.

const CACHE_NAME = "maxiyatzy runtime";
const STORE_DELAY_MS = 4000; // so that the write doesn't slow the first throw
const MIN_FREE_BYTES = 500e6; // a snapshot is about 30 MB, and must never take space that the save needs

/**
 * Returns a URL that differs whenever anything that a snapshot freezes does: build, browser, time zone or `env`.
 * @param {Record<string, string>} env
 */
export function getSnapshotUrl(env) {
  const conditions = [navigator.userAgent, new Date().getTimezoneOffset(), env];
  return `${import.meta.url}?${encodeURIComponent(JSON.stringify(conditions))}`;
}

/**
 * Returns the cached snapshot, if any. The cache is unavailable over plain HTTP, and in some private windows.
 * @param {string} url
 */
export async function loadSnapshot(url) {
  try {
    return await (await caches.match(url, { cacheName: CACHE_NAME }))?.arrayBuffer();
  } catch {
    return undefined;
  }
}

export const deleteSnapshot = () => caches.delete(CACHE_NAME);

/**
 * Replaces the cached snapshot after a delay. If that fails, the next start is an ordinary one.
 * @param {string} url
 * @param {Uint8Array} snapshot
 */
export function storeSnapshot(url, snapshot) {
  const replaceSnapshot = async () => {
    await deleteSnapshot();
    const { quota = 0, usage = 0 } = await navigator.storage.estimate();
    if (quota - usage < MIN_FREE_BYTES) return;
    const cache = await caches.open(CACHE_NAME);
    await cache.put(url, new Response(/** @type {Uint8Array<ArrayBuffer>} */ (snapshot)));
  };
  setTimeout(() => replaceSnapshot().catch(() => {}), STORE_DELAY_MS);
}
