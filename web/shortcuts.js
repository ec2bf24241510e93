// Looks up keys in the key map that Python sends. It performs the device actions, and sends the other shortcuts back.

import { getElement } from "./dom.js";
import { describeRow } from "./game_view.js";
import { sendShortcut } from "./input.js";

const SIDEWAYS_COST = 3; // per pixel across the direction of a focus move

/** @type {Record<string, Protocol.KeyBinding>} */
let keyMap = {};

/** @param {typeof keyMap} newKeyMap */
export function setKeyMap(newKeyMap) {
  keyMap = newKeyMap;
}

/** @param {string} inputName */
export function findBinding(inputName) {
  const binding = keyMap[inputName];
  return binding?.works_on_pages || getElement("dialog").hidden ? binding : undefined;
}

const getFocusedRowId = () => document.activeElement?.getAttribute("data-line") ?? "";

/**
 * Moves the focus to the nearest button in a direction. Keys visit only the play screen's open rows.
 * @param {number} directionIndex left, right, up or down
 * @param {boolean} isFromKeys
 */
function moveFocus(directionIndex, isFromKeys) {
  const isPlayScreen = getElement("dialog").hidden;
  const selector =
    isPlayScreen && isFromKeys
      ? '#card button:not([data-state="written"]), #sheet td button'
      : 'button:not([tabindex="-1"])';
  const buttons = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
  const candidates = buttons.filter((button) => button.offsetParent && (isPlayScreen || button.closest("#dialog")));
  const focusedElement = /** @type {HTMLElement} */ (document.activeElement);
  if (!(candidates.includes(focusedElement) || focusedElement.matches(".line"))) {
    const firstOwnCell = candidates.find((button) => button.matches(".on-turn > :empty"));
    return (candidates.find((button) => button.dataset.mark) ?? firstOwnCell ?? candidates[0])?.focus();
  }
  const [axis, sign] = [directionIndex >> 1, directionIndex % 2 ? 1 : -1];
  /** @param {Element} element */
  const getCentre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const origin = getCentre(focusedElement);
  /** @param {Element} element */
  const getCost = (element) => {
    const offset = getCentre(element).map((coordinate, index) => coordinate - origin[index]);
    return offset[axis] * sign > 4 ? offset[axis] * sign + SIDEWAYS_COST * Math.abs(offset[1 - axis]) : Infinity;
  };
  const [nearestButton] = candidates
    .filter((button) => getCost(button) < Infinity)
    .sort((a, b) => getCost(a) - getCost(b));
  // On the scorecard, up and down follow the order of the rows from one column to the next.
  const followsRowOrder = axis && focusedElement.matches(".line") && candidates.includes(focusedElement);
  (followsRowOrder
    ? candidates.at((candidates.indexOf(focusedElement) + sign) % candidates.length)
    : nearestButton
  )?.focus();
}

/** @param {string} inputName */
export function performBinding(inputName) {
  const binding = findBinding(inputName);
  switch (binding?.device_action) {
    case null:
      return sendShortcut(inputName, getFocusedRowId());
    case "THROW":
      return getElement("roll").hidden || getElement("roll").click();
    case "ACTIVATE_OR_GRAB":
      return document.activeElement instanceof HTMLElement && document.activeElement.click();
    case "MOVE_FOCUS":
      return moveFocus(binding.index, inputName.startsWith("arrow"));
    case "DESCRIBE_ROW":
      return describeRow(getFocusedRowId());
  }
}

/**
 * Returns the name that the key map has for the key of `event`, such as "arrow_left" or "command-z".
 * @param {KeyboardEvent} event
 */
function getInputName({ key, ctrlKey, metaKey }) {
  const keyName = key === " " ? "space" : key.replace(/([a-z])([A-Z])/, "$1_$2").toLowerCase();
  return (ctrlKey || metaKey ? "command-" : "") + keyName;
}

/**
 * Returns whether the focused element has its own use for the key, which users of the web expect.
 * @param {string} inputName
 */
function isHandledByBrowser(inputName) {
  const focusedElement = document.activeElement;
  if (focusedElement?.closest("dialog")) return true;
  if (focusedElement?.matches("input, textarea")) return inputName !== "escape";
  if (inputName === "space") return !getElement("dialog").hidden || focusedElement?.matches("button:not(.line, #roll)");
  return (
    inputName === "enter" || (inputName.startsWith("arrow") && focusedElement?.matches('[tabindex="0"]:not(button)'))
  );
}

export function bindShortcuts() {
  window.addEventListener("keydown", (event) => {
    document.body.classList.add("by-keys");
    const inputName = getInputName(event);
    const binding = findBinding(inputName);
    if (!binding || event.altKey || isHandledByBrowser(inputName)) return;
    event.preventDefault();
    if (binding.is_repeatable || !event.repeat) performBinding(inputName);
  });
}
