// Renders the play screen's scorecard, and the help text of a row.

import { createContainer, createDieIcon, createElement, getElement, setAvailable, setText } from "./dom.js";
import { createBonusLine, createColumns, fillLine } from "./scorecard.js";

const JOKER_BONUS_LINE = "extra";
const HELP_DURATION_MS = 8000;

/**
 * @param {Protocol.SharedState} sharedState
 * @param {number} seat index of the player whose scorecard is rendered
 * @param {Protocol.TurnState | null} turn
 * @param {UiStrings} strings
 */
export function renderScorecard({ lines, seats }, seat, turn, strings) {
  const card = getElement("card");
  const displayedLines = lines.filter((line) => line.row || line.id === JOKER_BONUS_LINE);
  const cacheKey = String(displayedLines.map((line) => [line.name, line.row?.order_number]));
  if (card.dataset.cacheKey !== cacheKey) {
    card.dataset.cacheKey = cacheKey;
    /** @param {boolean} isUpper */
    const createLines = (isUpper) =>
      displayedLines.filter((line) => Boolean(line.row?.is_upper) === isUpper).map(createLine);
    card.replaceChildren(
      ...createColumns([...createLines(true), createBonusLine(seats[seat].bonus)], createLines(false)),
    );
  }
  card.querySelector('[data-line="bonus"]')?.replaceWith(createBonusLine(seats[seat].bonus));
  for (const line of displayedLines) {
    const element = /** @type {HTMLElement} */ (card.querySelector(`[data-line="${line.id}"]`));
    updateLine(element, line, line.score_texts[seat], turn, strings);
  }
}

/**
 * Returns the UI string key of the hint that marks a row, or "".
 * @param {string} rowId
 * @param {Protocol.Markers} [markers]
 */
export function getRowMark(rowId, markers) {
  const starMark = markers?.is_star_gold ? "goldStar" : "hollowStar";
  return markers?.advised_row === rowId ? "advised" : markers?.starred_row === rowId ? starMark : "";
}

/** @param {Protocol.ScorecardLine} line */
function createLine({ id, name, row }) {
  const element = fillLine(createElement(row ? "button" : "p"), name, row?.example.dice.slice(0, row.icon_count) ?? []);
  element.dataset.line = id;
  if (row?.order_number) element.querySelector(".name")?.setAttribute("data-order", String(row.order_number));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Protocol.ScorecardLine} line
 * @param {string | null} scoreText
 * @param {Protocol.TurnState | null} turn
 * @param {UiStrings} strings
 */
function updateLine(element, line, scoreText, turn, strings) {
  const offeredPoints = turn?.row_scores[line.id];
  const markers = turn?.markers;
  const mark = getRowMark(line.id, markers);
  setText(element.children[element.children.length - 1], offeredPoints ?? scoreText ?? "");
  if (mark === "advised" && element.dataset.mark !== mark) element.scrollIntoView({ block: "nearest" });
  const unofferedState = scoreText === null ? "open" : "written";
  Object.assign(element.dataset, {
    mark,
    state: offeredPoints ? "offer" : offeredPoints === 0 ? "zero" : unofferedState,
  });
  element.classList.toggle("unconfirmed", markers?.unconfirmed_row === line.id);
  if (!line.row) return;
  const points = offeredPoints ?? scoreText;
  const labelParts = [points === null ? line.name : `${line.name}: ${points}`, strings[unofferedState], strings[mark]];
  element.setAttribute("aria-label", labelParts.filter(Boolean).join(", "));
  setAvailable(element, offeredPoints !== undefined);
}

/** @type {ReturnType<typeof setTimeout> | undefined} */
let helpTimer;

/**
 * Shows a row's requirement and example over the scene, for a few seconds.
 * @param {Protocol.ScorecardLine} [line] omit it to clear the help
 */
export function showRowHelp(line) {
  const helpElement = getElement("row-help");
  helpElement.textContent = "";
  clearTimeout(helpTimer);
  if (!line?.row) return;
  helpTimer = setTimeout(showRowHelp, HELP_DURATION_MS);
  const { requirement, example } = line.row;
  const dice = createContainer("span", "dice", example.dice.map(createDieIcon));
  dice.setAttribute("role", "img");
  dice.setAttribute("aria-label", example.dice.map(({ face }) => face).join(", "));
  helpElement.append(
    createElement("b", "", line.name),
    dice,
    createElement("b", "", `= ${example.value_text}`),
    createElement("span", "requirement", requirement),
  );
}
