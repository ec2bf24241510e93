// Entry point of the browser edition. It displays the island immediately, and the game once the worker has started.

import { getElement, setText } from "../dom.js";
import { playEffect } from "../effects.js";
import { bindControls, renderState, strings, updateStrings } from "../game_view.js";
import { connectTransport, sendMessage, sendPress } from "../input.js";
import { bindShortcuts, setKeyMap } from "../shortcuts.js";
import { recordActivity } from "./activity.js";
import { config, loadAppearance, saveAppearance } from "./config.js";
import { watchGamepads } from "./gamepad.js";
import { renderLandscape, watchLayout } from "./island.js";
import { registerServiceWorker, requestPersistentStorage, setUpdateAllowed } from "./offline.js";
import { copyText, executePlatformRequest, watchGestureRequests } from "./platform_requests.js";
import * as sound from "./sound.js";
import { ThrowController } from "./throw_controller.js";
import { renderTutorialPrompt } from "./tutorial_prompt.js";
import { WorkerTransport } from "./worker_transport.js";

const SERVICE_WORKER_DELAY_MS = 2000; // after the first state, so that caching doesn't slow the first throw
const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

const cachedAppearance = loadAppearance();
const transport = new WorkerTransport(handleMessage);
const throwController = new ThrowController(transport);
/** @type {import("./island.js").Viewport | undefined} */
let viewport;
let hasState = false;
let hasPythonStarted = false;
let hasThrown = false;
let hasRequestedPersistence = false;

/** @param {WorkerMessage} message */
function handleMessage(message) {
  if (message.strings) updateStrings(message.strings);
  if (message.key_map) setKeyMap(message.key_map);
  if (message.errorKey !== undefined) showBanner(message.errorKey, message.detail);
  if (message.state) handleState(message.state);
  if (message.state && !message.isCached && !hasPythonStarted) finishStartup();
  for (const effect of message.effects ?? []) {
    if (effect.kind === "Sound") sound.playSound(effect.name, effect.gain, effect.pitch);
    else playEffect(effect, transport.state?.client.seat);
  }
  for (const request of message.platform_requests ?? []) {
    executePlatformRequest(request, message.filesByPath ?? {}, showBanner);
  }
}

/** @param {Protocol.BrowserState} state */
function handleState(state) {
  const { shared, device } = state;
  const isFirstState = !hasState;
  hasState = true;
  hasThrown ||= device.has_scored_row || shared.dice.some(({ face }) => face !== null);
  document.body.classList.remove("starting");
  if (shared.is_rolling) getElement("link-offer").hidden = true;
  recordActivity(state);
  renderState(device.is_unsaved ? { ...state, shared: { ...shared, save_warning: strings.notSaving } } : state, true);
  renderDeviceState(device, shared);
  updateDiceRenderer();
  throwController.handleState(state, isFirstState);
  setUpdateAllowed(device.is_between_games);
  if (device.has_scored_row && !hasRequestedPersistence) {
    hasRequestedPersistence = true;
    requestPersistentStorage().then((isPersistent) => transport.sendRequest("setStorageTemporary", !isPersistent));
  }
}

function finishStartup() {
  hasPythonStarted = true;
  clearUrlFragment();
  const is_installed = matchMedia("(display-mode: standalone)").matches;
  /** @param {boolean} is_offline_ready */
  const sendStatus = (is_offline_ready) => sendMessage({ kind: "DeviceStatusMessage", is_offline_ready, is_installed });
  if (is_installed) setTimeout(sendStatus, 0, false);
  setTimeout(registerServiceWorker, SERVICE_WORKER_DELAY_MS, () => sendStatus(true));
}

/** Offers to copy a challenge link where the installed game has other storage: on iOS, and inside another app. */
function offerLinkCopy() {
  const link = location.href;
  const hasSeparateStorage = Reflect.get(navigator, "standalone") === false || navigator.userAgent.includes("; wv)");
  getElement("link-offer").hidden = !(hasSeparateStorage && link.includes("#MXYZ"));
  getElement("copy-link").onclick = () => {
    getElement("link-offer").hidden = true;
    copyText(link, showBanner);
  };
}

/** Prevents a reload from opening the linked challenge again. */
const clearUrlFragment = () => history.replaceState(history.state, "", location.pathname + location.search);

/**
 * @param {Protocol.DeviceState} device
 * @param {Protocol.SharedState} sharedState
 */
function renderDeviceState(device, sharedState) {
  const { scene } = device;
  const root = document.documentElement;
  root.style.fontSize = `${scene.text_size}%`;
  root.classList.toggle("large-text", scene.text_size > 100);
  root.classList.toggle("numerals", scene.has_numerals);
  root.classList.toggle("high-contrast", scene.has_high_contrast);
  root.classList.toggle("reduced-motion", scene.has_reduced_motion);
  getElement("menu").classList.toggle("has-update", device.has_unseen_daily_game);
  setText(getElement("notice"), device.notice);
  getElement("storage").hidden = !device.is_unsaved;
  setText(getElement("storage-text"), device.storage_warning);
  renderTutorialPrompt(device);
  renderLandscape(scene);
  sound.updateAudio(scene, hasThrown);
  const { season, time_of_day, keepsakes } = scene;
  saveAppearance({ season, time_of_day, keepsakes, colour: sharedState.dice_colour, language: strings.language });
}

/** Without a dice renderer, a flight finishes immediately and its dice appear in the tray. */
function updateDiceRenderer() {
  const { state } = transport;
  const bubble_die_count = config.geometry.float_offsets.length;
  const scene = state?.device.scene ?? { bubble_die_count, flight: null, has_numerals: false, is_bot_shaking: false };
  const colour = state?.shared.dice_colour ?? cachedAppearance.colour ?? "ivory";
  const speed = reducedMotionQuery.matches ? config.reducedSpeed : (state?.device.scene.speed_factor ?? 1);
  throwController.diceRenderer?.setScene(scene, colour, speed, state?.shared.dice ?? []);
  if (scene.flight && !throwController.diceRenderer) transport.sendRequest("finishFlight", scene.flight.flight_id);
}

/** @param {string} errorKey a UI string key, or "" to clear the error */
function showBanner(errorKey, detail = "") {
  const isFatal = ["otherTabActive", "fetchFailed", "internalError", "tooOld"].includes(errorKey);
  const manualCopyField = /** @type {HTMLTextAreaElement} */ (getElement("manual-copy"));
  if (errorKey === "internalError") console.error(detail);
  if (isFatal) {
    renderState(null, true);
    setUpdateAllowed(false); // otherwise this tab could activate a new version during another tab's game
    window.onhashchange = () => location.reload();
  }
  getElement("error-banner").hidden = !errorKey;
  setText(getElement("error-text"), strings[errorKey] ?? "");
  setText(
    getElement("retry"),
    errorKey === "otherTabActive" ? strings.playHere : isFatal ? strings.retry : strings.close,
  );
  getElement("retry").hidden = errorKey === "tooOld";
  getElement("retry").onclick = () => (isFatal ? location.reload() : showBanner(""));
  for (const id of ["share-file", "download-file"]) getElement(id).hidden = errorKey !== "fileReady";
  getElement("error-banner").classList.toggle("offer", errorKey === "fileReady");
  manualCopyField.hidden = errorKey !== "notCopied";
  manualCopyField.value = manualCopyField.hidden ? "" : detail;
  if (!manualCopyField.hidden) manualCopyField.select();
  getElement("game").inert ||= isFatal;
  document.body.classList.toggle("disconnected", isFatal);
}

async function loadDiceRenderer() {
  try {
    const { createDiceRenderer } = await import("./dice_renderer.js");
    throwController.diceRenderer = await createDiceRenderer(sound, (flightId) =>
      transport.sendRequest("finishFlight", flightId),
    );
  } catch {
    return; // WebGL is unavailable, and the game runs without 3D dice
  }
  document.documentElement.classList.add("has-renderer");
  if (viewport) throwController.diceRenderer.setViewport(viewport);
  updateDiceRenderer();
}

const language =
  cachedAppearance.language ?? navigator.languages.map((tag) => config.languages[tag.split("-")[0]]).find(Boolean);
updateStrings(config.ui_strings[language ?? "en"]);
setText(getElement("headline"), document.title);
setText(getElement("note"), strings.loading);
document.body.classList.add("starting");
renderState(null, true);
renderLandscape({ season: config.seasons[new Date().getMonth()], time_of_day: 0, keepsakes: [], ...cachedAppearance });
watchLayout((newViewport) => {
  viewport = newViewport;
  throwController.diceRenderer?.setViewport(newViewport);
});
loadDiceRenderer();
connectTransport(transport);
bindControls();
watchGamepads(throwController);
bindShortcuts();
watchGestureRequests({
  onFile: (file) => {
    setText(getElement("dialog-title"), strings.importing);
    transport.sendRequest("importSaveFile", file);
  },
  onLink: (text) => transport.sendRequest("openLink", text),
  showBanner,
});
offerLinkCopy();
window.addEventListener("inputdevicechange", () => transport.state && renderTutorialPrompt(transport.state.device));
for (const id of ["menu", "export"]) getElement(id).onclick = () => sendPress(0, id);
getElement("tutorial-button").onclick = () => sendPress(0, "tutorial");
for (const eventType of ["pointerdown", "pointerup", "keydown"])
  window.addEventListener(eventType, sound.unlockAudio, true);
window.onhashchange = () => {
  transport.sendRequest("openLink", location.hash);
  offerLinkCopy();
  clearUrlFragment();
};
document.addEventListener("visibilitychange", () => {
  recordActivity(transport.state);
  if (!document.hidden) transport.sendRequest("refreshState");
});
