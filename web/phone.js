// Entry point of the phone client: seat selection, connection errors and input bindings.

import { createElement, getElement, renderList, setText } from "./dom.js";
import { playEffect } from "./effects.js";
import { bindControls, renderState, strings, updateStrings } from "./game_view.js";
import { connectTransport, sendCommand, sendMessage, sendPress } from "./input.js";
import { showPage } from "./pages.js";
import { bindShortcuts, setKeyMap } from "./shortcuts.js";
import { watchSwipes } from "./swipe.js";
import { WebSocketTransport } from "./websocket_transport.js";

/** @type {Protocol.ViewState | null} */
let state = null;
let isSpectator = false;
const phoneMenu = /** @type {HTMLDialogElement} */ (getElement("phone-menu"));
let currentErrorKey = "";
const transport = new WebSocketTransport(handleMessage, showConnectionError);

/** @param {Protocol.ServerMessage} message */
function handleMessage(message) {
  if (message.strings) updateStrings(message.strings);
  if (message.key_map) setKeyMap(message.key_map);
  if (message.is_awaiting_approval || message.state) {
    state = message.state || null;
    renderScreen();
  }
  // The computer plays the sounds for the whole table.
  for (const effect of message.effects ?? []) playEffect(effect, state?.client.seat);
}

/** @param {string} errorKey a UI string key, or "" to clear the error */
function showConnectionError(errorKey) {
  currentErrorKey = errorKey;
  if (errorKey) showPage(null, sendPress);
  if (errorKey && errorKey !== "unreachable") {
    // this client has lost its seat
    state = null;
    isSpectator = false;
    renderScreen();
    getElement("approval").hidden = true;
  }
  getElement("error-banner").hidden = !strings[errorKey];
  getElement("retry").hidden = errorKey === "unreachable";
  setText(getElement("error-text"), strings[errorKey] ?? "");
  document.body.classList.toggle("disconnected", Boolean(errorKey));
}

function renderScreen() {
  const isGameVisible = state !== null && (state.client.seat !== null || isSpectator);
  getElement("lobby").hidden = isGameVisible;
  getElement("approval").hidden = state !== null;
  getElement("seat-selection").hidden = state === null;
  if (state && !isGameVisible) renderSeatSelection(state.shared, state.client);
  renderState(state, isGameVisible);
}

/**
 * @param {Protocol.SharedState} sharedState
 * @param {Protocol.ClientState} clientState
 */
function renderSeatSelection(sharedState, clientState) {
  const freeSeats = sharedState.seats.filter((seat) => seat.free_person_id);
  const takenLabels = sharedState.seats
    .filter((seat) => seat.is_taken)
    .map((seat) => strings.taken.split("{name}").join(seat.name));
  renderList(
    getElement("free-seats"),
    JSON.stringify(freeSeats.map((seat) => [seat.free_person_id, seat.name])),
    freeSeats,
    (seat) => {
      const button = createElement("button", "seat", seat.name);
      button.dataset.colour = seat.colour;
      button.onclick = () => takeSeat(seat.free_person_id);
      return button;
    },
  );
  renderList(getElement("taken-seats"), takenLabels, takenLabels, (label) => createElement("p", "remark", label));
  getElement("join-form").hidden = !sharedState.has_free_seat;
  setText(getElement("lobby-error"), clientState.rejection_text);
}

/** @param {string | null | undefined} personId null makes this phone a spectator */
const takeSeat = (personId) => sendMessage({ kind: "TakeSeatMessage", person_id: personId ?? "" });

/** @param {() => void} updateState */
function withRerender(updateState) {
  return () => {
    updateState();
    renderScreen();
  };
}

// UI strings arrive over the WebSocket. Connection error strings are fetched over HTTP, in case it never opens.
fetch("errors").then(async (response) => {
  const errorStrings = await response.json();
  updateStrings({ ...errorStrings, ...strings });
  showConnectionError(currentErrorKey);
});
connectTransport(transport);
bindControls();
bindShortcuts();
getElement("rejoin").onclick = () => takeSeat(state?.client.seating?.person_id);
watchSwipes(getElement("lawn"), getElement("bubble"), (velocity) => sendCommand({ kind: "ThrowDice", velocity }));
getElement("roll").onclick = getElement("bubble").onclick = () => sendCommand({ kind: "ThrowDice" });
getElement("pass").onclick = () => takeSeat(state?.client.seating?.pass_person_id || state?.client.seating?.person_id);
getElement("menu").onclick = () => {
  setText(getElement("phone-title"), `${state?.shared.title} · ${strings.phone}`);
  phoneMenu.showModal();
};
phoneMenu.addEventListener("click", ({ target }) => target === phoneMenu && phoneMenu.close());
getElement("phone-help").onclick = () => sendPress(0, "help");
getElement("watch").onclick = withRerender(() => (isSpectator = true));
getElement("change-seat").onclick = withRerender(() => {
  isSpectator = false;
  takeSeat(null);
});
getElement("join-form").onsubmit = (event) => {
  event.preventDefault();
  sendMessage({ kind: "JoinGameMessage", name: /** @type {HTMLInputElement} */ (getElement("name")).value });
};
getElement("retry").onclick = () => transport.openSocket();
window.onhashchange = () => transport.openSocket(); // a new QR code was opened in this tab
