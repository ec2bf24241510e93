// Renders the play screen and the top page from the state that Python sends, and sends input back.
// It contains no game rules.

import { createElement, fitHeadings, getElement, renderList, setAvailable, setText } from "./dom.js";
import { syncHistory } from "./history.js";
import { getInputDevice, sendCommand, sendGoBack, sendPress } from "./input.js";
import { showPage } from "./pages.js";
import { renderScorecard, showRowHelp } from "./play_card.js";
import { bindPlaySheet, renderPlaySheet } from "./play_sheet.js";
import { renderPlayers } from "./player_tags.js";
import { fillSocket } from "./scorecard.js";

/** @type {UiStrings} */
export let strings = {};
/** @type {Protocol.ViewState | null} */
let state = null;

/** @param {UiStrings} newStrings merged over the current strings */
export function updateStrings(newStrings) {
  strings = { ...strings, ...newStrings };
  document.documentElement.lang = strings.language ?? "en";
  /** @type {(element: Element, attribute: string) => string} */
  const getString = (element, attribute) => strings[element.getAttribute(attribute) ?? ""] ?? "";
  for (const element of document.querySelectorAll("[data-text]")) setText(element, getString(element, "data-text"));
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", getString(element, "data-label"));
  }
}

/**
 * @param {Protocol.ViewState | null} newState
 * @param {boolean} isGameVisible
 */
export function renderState(newState, isGameVisible) {
  const page = newState?.client.page ?? null;
  if (newState?.snapshot_id !== state?.snapshot_id || page?.depth !== state?.client.page?.depth) showRowHelp();
  state = newState;
  document.body.classList.remove("awaiting-reply");
  getElement("game").hidden = !isGameVisible;
  if (state && isGameVisible) renderPlayScreen(state.shared, state.client);
  showPage(page, sendPress);
  if (state) syncHistory(page);
  if (isGameVisible && !page) restoreFocus();
}

/** Focuses the main button if the focused element has been hidden or removed. */
function restoreFocus() {
  const focusedElement = document.activeElement;
  if (focusedElement !== document.body && !focusedElement?.closest('[hidden], [aria-hidden="true"]')) return;
  const buttons = document.querySelectorAll("#keypad button, #main-action button");
  const candidates = [getElement("roll"), getElement("ending"), .../** @type {NodeListOf<HTMLElement>} */ (buttons)];
  candidates.find((button) => !button.closest("[hidden]"))?.focus({ preventScroll: true });
}

/**
 * @param {Protocol.SharedState} sharedState
 * @param {Protocol.ClientState} clientState
 */
function renderPlayScreen(sharedState, clientState) {
  const { turn, seating } = clientState;
  const { seats, current_seat } = sharedState;
  const hasRealDice = sharedState.sheet !== null;
  const isSeated = clientState.seat !== null;
  const isGameOver = current_seat === null;
  getElement("game").dataset.colour = sharedState.dice_colour;
  renderTopBar(sharedState, clientState);
  renderPlayers(sharedState);
  // Buttons never move, so that a late or repeated tap can't hit the wrong one.
  for (const id of ["undo", "sheet-undo"]) setAvailable(getElement(id), clientState.can_undo);
  setAvailable(getElement("hint"), Boolean(turn?.can_request_hint || turn?.hint_lines.length));
  setText(getElement("hint"), turn?.hint_lines.length ? strings.why : strings.hint);
  getElement("roll").hidden = isGameOver || hasRealDice;
  getElement("bubble").hidden = !isSeated || isGameOver || hasRealDice;
  getElement("bubble").classList.toggle("unavailable", !turn?.can_throw);
  getElement("keypad").hidden = !isSeated || isGameOver || !hasRealDice;
  getElement("delete-face").hidden = isGameOver || !hasRealDice;
  getElement("ending").hidden = !isGameOver;
  getElement("rejoin").hidden = !seating?.absence_text;
  getElement("pass").hidden = !seating?.pass_person_id || Boolean(seating.absence_text);
  setText(getElement("pass"), seating?.pass_label ?? "");
  for (const button of [getElement("roll"), ...getElement("keypad").children])
    setAvailable(button, Boolean(turn?.can_throw));
  setAvailable(getElement("delete-face"), Boolean(turn?.can_delete_face));
  renderTray(sharedState, turn);
  renderStatusNote(sharedState, clientState);
  renderPlaySheet(sharedState, clientState, strings);
  if (hasRealDice) return;

  // A seated phone shows its own scorecard, which is labelled during the others' turns.
  const seat = clientState.seat ?? current_seat ?? 0;
  getElement("card-owner").hidden = seats.length === 1 || seat === current_seat;
  getElement("card-owner").dataset.colour = seats[seat].colour;
  setText(getElement("card-owner"), seats[seat].name);
  renderScorecard(sharedState, seat, turn, strings);
}

/**
 * @param {Protocol.SharedState} sharedState
 * @param {Protocol.ClientState} clientState
 */
function renderTopBar(sharedState, { turn, result_text }) {
  const { seats, headline, round_text } = sharedState;
  const isMultiplayer = seats.length > 1;
  getElement("game").classList.toggle("multiplayer", isMultiplayer);
  setText(
    getElement("headline"),
    turn && isMultiplayer && strings.yourTurn ? strings.yourTurn : result_text || headline,
  );
  setText(getElement("round"), round_text);
  getElement("round").hidden = !isMultiplayer || round_text === headline || Boolean(result_text);
  const totalElement = getElement("solo-total").children[1];
  getElement("solo-total").hidden = isMultiplayer;
  setText(totalElement, seats[0].total);
  if (isMultiplayer) totalElement.removeAttribute("data-testid");
  else totalElement.setAttribute("data-testid", "total");
  setText(getElement("rolls").children[0], sharedState.rolls_left);
  setText(getElement("rolls").children[1], sharedState.rolls_label);
  getElement("rolls").style.visibility = sharedState.current_seat === null ? "hidden" : "";
  getElement("show-sheet").hidden = !isMultiplayer;
  setText(getElement("day-label"), sharedState.day_label);
  setText(getElement("not-saving"), sharedState.save_warning);
}

/**
 * @param {Protocol.SharedState} sharedState
 * @param {Protocol.TurnState | null} turn
 */
function renderTray({ dice, is_rolling }, turn) {
  /** @type {(socket: Protocol.TraySocket, index: number) => HTMLElement} */
  const createSocket = (_, index) => {
    const button = fillSocket(createElement("button"));
    button.dataset.testid = "die";
    button.children[1].setAttribute("data-testid", "die-lock");
    button.onclick = () => {
      const die = state?.shared.dice[index].die_index ?? null;
      if (die !== null) sendCommand({ kind: "ToggleKeep", die });
    };
    return button;
  };
  renderList(getElement("tray"), dice.length, dice, createSocket, (button, { die_index, face, is_kept }) => {
    for (const element of [button, button.children[0]]) element.setAttribute("data-face", String(face ?? ""));
    button.dataset.mark = die_index !== null && turn?.markers.advised_keep_mask[die_index] ? "advised" : "";
    button.classList.toggle("on", is_kept);
    button.setAttribute("aria-label", strings.die.replace("{dice}", String(face ?? "–")));
    button.setAttribute("aria-pressed", String(is_kept));
    button.setAttribute("aria-hidden", String(face === null));
    button.tabIndex = face === null ? -1 : 0;
    setAvailable(button, Boolean(turn) && die_index !== null);
  });
  getElement("tray").classList.toggle("rolling", is_rolling);
  const faces = is_rolling ? [] : dice.map(({ face }) => face).filter(Boolean);
  setText(getElement("dice-read"), faces.join(", "));
}

/**
 * @param {Protocol.SharedState} sharedState
 * @param {Protocol.ClientState} clientState
 */
function renderStatusNote({ last_move_text }, { turn, rejection_text, seating, prompts }) {
  const textByClassName = {
    error: rejection_text,
    hint: turn?.hint_lines.join("\n"),
    pending: turn?.is_hint_pending && strings.thinking,
    prompt: seating?.absence_text || [last_move_text, prompts[getInputDevice()]].filter(Boolean).join(" "),
  };
  const [className, text] = Object.entries(textByClassName).find(([, candidate]) => candidate) ?? [];
  getElement("note").className = className ?? "";
  setText(getElement("note"), text || "");
}

/** @param {string} rowId */
export const describeRow = (rowId) => showRowHelp(state?.shared.lines.find((line) => line.id === rowId));

/**
 * Scores the pressed row. A press on its picture, a long press, or a press with nothing to score shows its help.
 * @param {MouseEvent} event
 */
function handleCardPress(event) {
  const target = /** @type {Element} */ (event.target);
  const rowId = target.closest("button")?.dataset.line;
  if (!rowId) return;
  event.preventDefault();
  const turn = state?.client.turn;
  const canScore = turn && state?.shared.dice.some(({ die_index }) => die_index !== null);
  if (canScore && event.type === "click" && !target.closest(".row-picture"))
    sendCommand({ kind: "ScoreRow", row: rowId });
  else describeRow(rowId);
}

/**
 * Shows the help of a pressed row name. A press outside an anchored page closes it, unless it opens another.
 * @param {MouseEvent} event
 */
function handleDocumentClick(event) {
  const target = /** @type {Element} */ (event.target);
  const isOnOtherControl = target.closest("button:not(.anchor, #show-dice, [data-row])");
  if (document.querySelector(".anchored:not([hidden])") && !isOnOtherControl && !target.closest("#dialog")) {
    event.stopPropagation();
    return sendGoBack(state?.client.page?.page_id ?? 0);
  }
  const rowId = target.closest("[data-row]")?.getAttribute("data-row");
  if (rowId) describeRow(rowId);
}

export function bindControls() {
  bindPlaySheet();
  getElement("undo").onclick = getElement("sheet-undo").onclick = () => sendCommand({ kind: "Undo" });
  getElement("hint").onclick = () => sendCommand({ kind: "RequestHint" });
  getElement("delete-face").onclick = () => sendCommand({ kind: "DeleteLastFace" });
  for (const [index, button] of [...getElement("keypad").children].entries()) {
    button.addEventListener("click", () => sendCommand({ kind: "TypeFace", face: index + 1 }));
  }
  getElement("card").onclick = getElement("card").oncontextmenu = handleCardPress;
  getElement("show-sheet").onclick = () => sendPress(0, "sheet");
  getElement("show-help").onclick = () => sendPress(0, "help");
  getElement("ending").onclick = () => sendPress(0, "ending");
  getElement("close").onclick = () => sendGoBack(state?.client.page?.page_id ?? 0);
  const dialog = getElement("dialog");
  let wasBackdropPressed = false; // a drag that only ends on the backdrop, such as a text selection, closes nothing
  dialog.addEventListener("pointerdown", ({ target }) => {
    wasBackdropPressed = target === dialog && !dialog.matches(".position-page");
  });
  dialog.onclick = ({ target }) => {
    if (target === dialog && wasBackdropPressed) sendGoBack(state?.client.page?.page_id ?? 0);
  };
  document.addEventListener("click", handleDocumentClick, true);
  window.addEventListener("resize", () => fitHeadings(document));
  window.addEventListener("inputdevicechange", () => state && renderStatusNote(state.shared, state.client));
}
