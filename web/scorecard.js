// Renders a scorecard in columns, for the play screen, for a position and for a finished solo game.

import { createContainer, createDieIcon, createElement } from "./dom.js";

const MAX_COLUMN_LENGTH = 7;

/** @param {Protocol.DieIcon[]} icons */
export function createRowPicture(icons) {
  const picture = createContainer("span", "row-picture", icons.map(createDieIcon));
  picture.dataset.count = String(icons.length);
  return icons.length ? picture : "";
}

/**
 * Fills `element` with a row's picture, name, mark and points.
 * @template {HTMLElement} Line
 * @param {Line} element
 * @param {string} name
 * @param {Protocol.DieIcon[]} icons
 */
export function fillLine(element, name, icons, pointsText = "") {
  element.classList.add("line");
  element.append(
    createRowPicture(icons),
    createElement("span", "name", name),
    createElement("span", "mark"),
    createElement("span", "points", pointsText),
  );
  return element;
}

/** @param {Omit<Protocol.BonusProgress, "kind">} bonus */
export function createBonusLine({ name, value_text, pace_text, is_settled }) {
  const line = fillLine(createElement("p"), name, [], value_text);
  Object.assign(line.dataset, { line: "bonus", state: is_settled ? "written" : "open" });
  if (!is_settled) line.children[0].append(" ", createElement("small", "", pace_text));
  return line;
}

/**
 * Returns one column for `upperLines`, and one or two for `lowerLines`.
 * @param {Element[]} upperLines
 * @param {Element[]} lowerLines
 */
export function createColumns(upperLines, lowerLines) {
  const splitIndex = lowerLines.length > MAX_COLUMN_LENGTH ? Math.ceil(lowerLines.length / 2) : lowerLines.length;
  const columns = [upperLines, lowerLines.slice(0, splitIndex), lowerLines.slice(splitIndex)];
  return columns.filter((lines) => lines.length).map((lines) => createContainer("div", "card-column", lines));
}

/** @param {Element[]} columns */
export const createCardFrame = (columns) =>
  createContainer("div", "card-frame", [createContainer("div", "card", columns)]);

/** @param {HTMLElement} socket receives a die and its lock */
export function fillSocket(socket) {
  socket.classList.add("socket");
  socket.append(createElement("span", "die"), createElement("span", "lock"));
  return socket;
}
