// Renders the play screen's score sheet in a game with real dice, and decides whether the dice are displayed beside it.

import { getElement, updateContainer } from "./dom.js";
import { sendCellPress } from "./input.js";
import { getRowMark } from "./play_card.js";
import { renderSheet } from "./sheet.js";

const [LABEL_WIDTH_EMS, MIN_CELL_WIDTH_EMS] = [6, 2.2];
const MIN_SPLIT_ASPECT = 0.95; // width over height
const container = getElement("sheet");
let areDiceRequested = false;
/** @type {Parameters<typeof renderPlaySheet> | undefined} */
let latestArguments;

/**
 * @param {Protocol.SharedState} sharedState
 * @param {Protocol.ClientState} clientState
 * @param {UiStrings} strings
 */
export function renderPlaySheet(sharedState, clientState, strings) {
  latestArguments = [sharedState, clientState, strings];
  const { sheet, dice, seats, current_seat } = sharedState;
  const hasFaces = dice.some(({ face }) => face !== null);
  const needsDice = hasFaces || seats.some(({ avatar }) => avatar) || Boolean(clientState.seating?.absence_text);
  areDiceRequested = Boolean(sheet) && (areDiceRequested || (hasFaces && current_seat !== null));
  const gameClasses = getElement("game").classList;
  gameClasses.toggle("has-sheet", Boolean(sheet));
  gameClasses.toggle("sheet-only", Boolean(sheet) && !needsDice && !areDiceRequested && current_seat !== null);
  gameClasses.toggle("unstarted", !sharedState.last_move_text && seats.every(({ total }) => !total));
  getElement("show-dice").setAttribute("aria-pressed", String(!gameClasses.contains("sheet-only")));
  container.hidden = !sheet;
  if (!sheet) return;

  const emSize = Number.parseFloat(getComputedStyle(container).fontSize);
  const sectionWidth = (LABEL_WIDTH_EMS + sheet.columns.length * MIN_CELL_WIDTH_EMS) * emSize;
  const isSplit = container.clientWidth >= Math.max(2 * sectionWidth, innerHeight * MIN_SPLIT_ASPECT);
  const { row_scores = {}, markers } = clientState.turn ?? {};
  updateContainer(container, [sheet, isSplit, row_scores, markers], () => {
    const element = renderSheet(sheet, sendCellPress, isSplit);
    for (const [rowId, points] of Object.entries(row_scores)) {
      const button = /** @type {HTMLElement} */ (element.querySelector(`[data-id="cell ${current_seat} ${rowId}"]`));
      const mark = getRowMark(rowId, markers);
      const ariaLabel = [button.ariaLabel, points, strings[mark]].filter((part) => part !== undefined).join(", ");
      Object.assign(button, { textContent: points, ariaLabel, className: "offer" });
      button.dataset.mark = mark;
    }
    return [element];
  });
}

export function bindPlaySheet() {
  const renderLatestState = () => latestArguments && renderPlaySheet(...latestArguments);
  window.addEventListener("resize", renderLatestState);
  getElement("show-dice").onclick = () => {
    areDiceRequested = !areDiceRequested;
    renderLatestState();
  };
}
