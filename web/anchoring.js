// Places a small page beside a cell of the play screen's sheet, and selects its numbers as digits are typed.

import { findControl, getElement } from "./dom.js";

const GAP = 4;
const dialog = getElement("dialog");
const panel = /** @type {HTMLElement} */ (dialog.firstElementChild);
/** @type {HTMLElement | undefined} */
let anchor;
let typedDigits = "";

/**
 * Anchors the dialog to the cell `anchorId`, and returns whether the play screen has that cell.
 * @param {string} anchorId
 */
export function setAnchor(anchorId) {
  const cell = getElement("sheet").hidden ? undefined : findControl(getElement("sheet"), anchorId);
  if (cell !== anchor) typedDigits = "";
  anchor?.classList.remove("anchor");
  anchor = cell;
  anchor?.classList.add("anchor");
  dialog.classList.toggle("anchored", Boolean(anchor));
  dialog.setAttribute("aria-modal", String(!anchor));
  return Boolean(anchor);
}

/** Moves the panel to the right or the left of its cell, or else below or above it. */
export function positionPanel() {
  Object.assign(panel.style, { left: "", top: "" });
  if (!anchor) return;
  const cell = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = panel;
  /** @type {(position: number, limit: number) => string} */
  const clampCoordinate = (position, limit) => `${Math.max(Math.min(position, limit - GAP), GAP)}px`;
  const sideX = [cell.right + GAP, cell.left - GAP - width].find((x) => x >= 0 && x + width <= innerWidth);
  const [centreX, centreY] = [cell.left + cell.width / 2, cell.top + cell.height / 2];
  const stackedY = centreY < innerHeight / 2 ? cell.bottom + GAP : cell.top - GAP - height;
  panel.style.left = clampCoordinate(sideX ?? centreX - width / 2, innerWidth - width);
  panel.style.top = clampCoordinate(sideX === undefined ? stackedY : centreY - height / 2, innerHeight - height);
}

/** @param {KeyboardEvent} event */
function focusTypedNumber(event) {
  if (dialog.hidden || !dialog.querySelector(".grid") || !/^([0-9]|Backspace)$/.test(event.key)) return;
  event.stopPropagation();
  const digits = event.key === "Backspace" ? typedDigits.slice(0, -1) : typedDigits + event.key;
  typedDigits = dialog.querySelector(`[data-id^="number ${digits}"]`) ? digits : "";
  // Without a matching number, Enter must not press the one that an earlier digit focused.
  (findControl(dialog, `number ${typedDigits}`) ?? getElement("dialog-title")).focus();
}

window.addEventListener("resize", positionPanel);
document.addEventListener("keydown", focusTypedNumber);
