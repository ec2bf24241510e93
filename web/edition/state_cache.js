// Encodes the last state as records of the save's transaction, so that the next visit can draw it before Python starts.

export const CACHE_RECORD_NAMES = ["state", "strings"]; // separate, because the strings rarely change

/**
 * Returns the records for `update`, which holds the latest state, strings and key map.
 * A transient state isn't cached: it erases the cached one if `hasFileChanges`, and leaves it otherwise.
 * @param {Protocol.BrowserUpdate} update
 * @param {string} buildId
 * @param {boolean} hasFileChanges
 * @returns {Record<string, string>}
 */
export function encodeCachedUpdate({ state, strings, key_map }, buildId, hasFileChanges) {
  if (!state || state.client.page || state.shared.is_rolling || state.device.scene.flight || state.device.is_unsaved) {
    return hasFileChanges ? { state: "" } : {};
  }
  const client = { ...state.client, received_count: 0, rejection_text: "" };
  const device = { ...state.device, notice: "", is_between_games: false };
  return {
    state: JSON.stringify({ buildId, state: { ...state, client, device } }),
    strings: JSON.stringify({ strings, key_map }),
  };
}

/**
 * Returns the cached update, unless there is none or another build has stored it.
 * @param {(string | undefined)[]} records the values of `CACHE_RECORD_NAMES`
 * @param {string} buildId
 * @returns {WorkerMessage | undefined}
 */
export function decodeCachedUpdate([stateJson, stringsJson], buildId) {
  if (!stateJson || !stringsJson) return;
  try {
    const { buildId: cachedBuildId, state } = JSON.parse(stateJson);
    return cachedBuildId === buildId ? { ...JSON.parse(stringsJson), state, isCached: true } : undefined;
  } catch {
    return; // a corrupt cache must not prevent the save from loading
  }
}

/**
 * Returns a text that is equal for two states only if they show the same game position.
 * @param {Protocol.BrowserState} state
 */
export function getPositionKey({ shared, client }) {
  const { title, headline, rolls_left, current_seat, dice, seats, lines } = shared;
  return JSON.stringify([title, headline, rolls_left, current_seat, dice, seats, lines, client.page]);
}
