// Offline support: service worker registration, version updates between games, and persistent storage.

/** @type {ServiceWorkerRegistration | undefined} */
let registration;
let isUpdateAllowed = false;
let hasRequestedUpdate = false; // an update that another tab requested must never reload this one

const RETRY_MS = 30_000;

/**
 * Registers the service worker, which downloads all the remaining files, so call this after the game has started.
 * A failed installation is retried when the network returns, and periodically, since a weak network is never "offline".
 * @param {() => void} onReady called once the offline copy is complete
 */
export function registerServiceWorker(onReady) {
  const container = navigator.serviceWorker;
  if (!container) return; // unavailable over plain HTTP, and in some private windows
  const installOrUpdate = async () => {
    if (document.hidden || registration?.installing) return;
    if (registration?.active) return registration.update().catch(() => {});
    registration = await container.register("service_worker.js").catch(() => undefined);
    const watchInstallation = () => registration?.installing?.addEventListener("statechange", activatePendingUpdate);
    if (registration) registration.onupdatefound = watchInstallation;
    activatePendingUpdate();
  };
  const retryTimer = setInterval(installOrUpdate, RETRY_MS);
  container.ready.then(() => {
    clearInterval(retryTimer);
    onReady();
  });
  container.addEventListener("controllerchange", () => hasRequestedUpdate && location.reload());
  window.addEventListener("online", installOrUpdate);
  document.addEventListener("visibilitychange", installOrUpdate);
  installOrUpdate();
}

/** @param {boolean} isAllowed */
export function setUpdateAllowed(isAllowed) {
  isUpdateAllowed = isAllowed;
  activatePendingUpdate();
}

function activatePendingUpdate() {
  if (!isUpdateAllowed || !registration?.waiting || !navigator.serviceWorker.controller) return;
  hasRequestedUpdate = true;
  registration.waiting.postMessage("take over");
}

/** Returns whether persistence was granted. Firefox prompts the user, so call this only when there is data to keep. */
export async function requestPersistentStorage() {
  return (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}
