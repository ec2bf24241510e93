// Renders a page that has a position (a puzzle, a lesson, Why? or a reviewed move) in the play screen's layout.

import { createContainer, createControl, createElement } from "./dom.js";
import { createBonusLine, createCardFrame, createColumns, fillLine, fillSocket } from "./scorecard.js";

/**
 * @param {Protocol.PositionView} position
 * @param {{title: Element, closeButton: Element, texts: Element[], footer: Element[]}} pageParts
 * @param {PressHandler} onPress
 */
export function renderPosition(position, { title, closeButton, texts, footer }, onPress) {
  const sockets = position.dice.map((die) => {
    const socket = fillSocket(createControl(die, onPress, "", []));
    socket.children[0].setAttribute("data-face", String(die.face));
    socket.dataset.mark = die.is_recommended ? "advised" : "";
    return socket;
  });
  const lines = position.rows.map((row) => {
    const line = fillLine(createControl(row, onPress, "", []), row.name, row.dice_icons, row.value_text);
    const offerState = row.value_text === "0" ? "zero" : "offer";
    const state = { written: "written", offered: offerState, barred: "open" }[row.state];
    Object.assign(line.dataset, { state, mark: row.is_recommended ? "advised" : "" });
    return line;
  });
  const upperCount = position.rows.filter((row) => row.dice_icons.length === 1).length;
  const columns = createColumns(
    [...lines.slice(0, upperCount), createBonusLine(position.bonus)],
    lines.slice(upperCount),
  );
  const rollCounter = createContainer("p", "roll-counter", [
    createElement("b", "", String(position.rolls_left)),
    " ",
    createElement("span", "", position.rolls_label),
  ]);
  const topBar = createContainer("div", "top-bar", [
    createContainer("div", "status", [title, createElement("small", "", position.caption.split(" · ")[0])]),
    rollCounter,
    createContainer("div", "tools", [closeButton]),
  ]);
  const summary = createElement("p", "visually-hidden", position.score_summary);
  const commentary = Object.assign(createContainer("div", "commentary", [...texts, summary]), { tabIndex: 0 });
  return createContainer("div", "screen", [
    createContainer("div", "position-scene", [
      createContainer("div", "top-area", [topBar]),
      createContainer("div", "commentary-slot", [commentary]),
      createContainer("div", "tray", sockets),
    ]),
    createContainer("div", "position-scoring", [createCardFrame(columns), createContainer("div", "nodes", footer)]),
  ]);
}
