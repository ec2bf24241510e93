// Tracks whether someone is playing. Only then does the island move and the screen stay awake.

const AMBIENT_TIMEOUT_MS = 20_000;
const WAKE_TIMEOUT_MS = 10 * 60_000; // longer than a round of eight players with real dice

/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLockRequest;
/** @type {ReturnType<typeof setTimeout>[]} */
let timers = [];

function releaseWakeLock() {
  wakeLockRequest?.then((sentinel) => sentinel?.release());
  wakeLockRequest = undefined;
}

/** @param {Protocol.BrowserState | undefined} state */
export function recordActivity(state) {
  const isGameInProgress = state && !state.device.is_between_games && state.shared.current_seat !== null;
  for (const timer of timers) clearTimeout(timer);
  document.body.classList.add("animated");
  timers = [
    setTimeout(() => document.body.classList.remove("animated"), AMBIENT_TIMEOUT_MS),
    setTimeout(releaseWakeLock, WAKE_TIMEOUT_MS),
  ];
  if (!isGameInProgress || document.hidden) return releaseWakeLock();
  // The request is refused in battery-saving mode, and the API is missing over plain HTTP.
  wakeLockRequest ??= navigator.wakeLock?.request("screen").catch(() => undefined);
}
