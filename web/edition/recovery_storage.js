// Keeps unsaved changes in sessionStorage across the reload that restores a lost IndexedDB connection.

const STORAGE_KEY = "maxiyatzy-recovery";

/** @typedef {import("./file_store.js").RecoveryData} RecoveryData */

/**
 * Returns whether `recoveryData` was stored. If it wasn't, a reload would lose it.
 * @param {RecoveryData} recoveryData
 */
export function storeRecoveryData(recoveryData) {
  const json = JSON.stringify(recoveryData, (_key, value) =>
    value instanceof Uint8Array ? { base64: btoa(String.fromCharCode(...value)) } : value,
  );
  try {
    sessionStorage.setItem(STORAGE_KEY, json);
    return sessionStorage.getItem(STORAGE_KEY) === json;
  } catch {
    return false;
  }
}

/** @returns {RecoveryData | undefined} */
export function loadRecoveryData() {
  try {
    const recoveryData = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null", (_key, value) =>
      typeof value?.base64 === "string" ? Uint8Array.from(atob(value.base64), (text) => text.charCodeAt(0)) : value,
    );
    return recoveryData ?? undefined;
  } catch {
    return undefined;
  }
}

export function deleteRecoveryData() {
  try {
    sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // The browser denies access to sessionStorage, so nothing was stored.
  }
}
