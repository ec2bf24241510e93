// Renders a `ScoreSheet` as a table, for a page and for the play screen of a game with real dice.

import { createContainer, createControl, createElement, createHeading } from "./dom.js";
import { createRowPicture } from "./scorecard.js";

/**
 * @param {Protocol.ScoreSheet} node
 * @param {PressHandler} onPress
 * @param {boolean} isSplit whether to render two tables side by side
 */
export function renderSheet({ columns, lines, split_index }, onPress, isSplit = false) {
  const sections = isSplit ? [lines.slice(0, split_index), lines.slice(split_index)] : [lines];
  const tables = sections.map((sectionLines) => renderTable(columns, sectionLines, onPress));
  const sheet = Object.assign(createContainer("div", "sheet", tables), { tabIndex: 0 });
  sheet.style.setProperty("--column-count", String(columns.length));
  return sheet;
}

/** @type {(scope: string, content: HTMLElement) => HTMLElement} */
const createHeader = (scope, content) => Object.assign(createContainer("th", "", [content]), { scope });

/**
 * @param {Protocol.SheetColumn[]} columns
 * @param {Protocol.SheetLine[]} lines
 * @param {PressHandler} onPress
 */
function renderTable(columns, lines, onPress) {
  const table = createElement("table");
  const columnHeaders = columns.map(({ headings, colour, is_on_turn }) => {
    const element = createHeader("col", createHeading(headings));
    element.dataset.colour = colour;
    element.ariaLabel = headings[0];
    element.setAttribute("aria-current", String(is_on_turn));
    return element;
  });
  table
    .createTHead()
    .insertRow()
    .append(createElement("td"), ...columnHeaders);
  const body = table.createTBody();
  for (const line of lines) {
    const cells = line.cells.map((cell, index) => {
      const marks = [cell.is_corrected && "corrected", cell.is_latest && "latest"];
      const classes = [cell.style, ...marks, columns[index].is_on_turn && "on-turn"];
      return createContainer("td", classes.filter(Boolean).join(" "), [
        cell.action ? createControl(cell, onPress, "", [cell.value_text]) : cell.value_text,
      ]);
    });
    const nameElement = createContainer(line.help_label ? "button" : "span", "", [
      createRowPicture(line.dice_icons),
      line.name,
    ]);
    nameElement.dataset.row = line.id; // `game_view.js` handles the click
    if (line.help_label) nameElement.ariaLabel = line.help_label;
    const rowHeader = Object.assign(createHeader("row", nameElement), { ariaLabel: line.name });
    Object.assign(body.insertRow(), { className: line.section }).append(rowHeader, ...cells);
  }
  return table;
}
