// Displays the top page in a dialog.

import { positionPanel, setAnchor } from "./anchoring.js";
import { findControl, getElement, setText, updateContainer } from "./dom.js";
import { renderNodes } from "./nodes.js";
import { renderPosition } from "./position.js";

const [dialog, titleElement, closeButton] = ["dialog", "dialog-title", "close"].map(getElement);
/** @type {Element | null} */
let focusBeforeDialog = null;
/** @type {Protocol.OpenPageState | null} */
let currentPage = null;
/** @type {{scrollTop: number, focusedId: string}[]} by page depth; restored when that page is on top again */
const savedPositions = [];

/**
 * @param {Protocol.OpenPageState | null} page
 * @param {(pageId: number, controlId: string, text?: string) => void} sendPress
 */
export function showPage(page, sendPress) {
  const previousPage = currentPage;
  currentPage = page;
  if (page && !previousPage) focusBeforeDialog = document.activeElement;
  const focusedId = document.activeElement?.getAttribute("data-id") ?? "";
  if (previousPage) savedPositions[previousPage.depth] = { scrollTop: getElement("dialog-body").scrollTop, focusedId };
  dialog.hidden = !page;
  const isAnchored = setAnchor(page?.depth === 1 ? page.content.anchor_id : "");
  getElement("game").inert = getElement("lobby").inert = Boolean(page) && !isAnchored;
  if (previousPage && !page && focusBeforeDialog instanceof HTMLElement) {
    // The sheet is rebuilt when a score changes, so its cell is found again by id.
    (findControl(getElement("sheet"), previousPage.content.anchor_id) ?? focusBeforeDialog).focus();
  }
  if (!page) return;

  const previousTexts = getDialogTexts();
  renderContent(page.content, (controlId, text) => currentPage && sendPress(currentPage.page_id, controlId, text));
  balanceButtonRows(dialog);
  positionPanel();
  restoreScrollAndFocus(page, previousPage);
  scrollToActiveColumn(previousPage?.depth !== page.depth);
  // When a page changes in place, a screen reader announces only the added texts.
  const addedTexts = getDialogTexts().filter((text) => !previousTexts.includes(text));
  if (addedTexts.length)
    setText(getElement("dialog-updates"), previousPage?.depth === page.depth ? addedTexts.join(" ") : "");
}

/**
 * @param {Protocol.Page} content
 * @param {PressHandler} onPress
 */
function renderContent({ title, header, body, footer, min_height_ems, leaves_island_visible }, onPress) {
  const position = body.find((node) => node.kind === "PositionView");
  dialog.classList.toggle("fixed-height", min_height_ems > 0);
  dialog.classList.toggle("beside-island", leaves_island_visible);
  dialog.classList.toggle("position-page", Boolean(position));
  getElement("dialog-top").hidden = Boolean(position);
  setText(titleElement, title);
  if (!position && closeButton.parentElement?.id !== "dialog-top")
    getElement("dialog-top").append(titleElement, closeButton);
  for (const [name, nodes] of Object.entries(position ? { header: [], footer: [] } : { header, body, footer })) {
    updateContainer(getElement(`dialog-${name}`), nodes, () => renderNodes(nodes, onPress));
  }
  if (!position) return;
  updateContainer(getElement("dialog-body"), [header, body, footer], () => {
    const texts = renderNodes([...header, ...position.commentary, ...body], onPress);
    return [
      renderPosition(
        position,
        { title: titleElement, closeButton, texts, footer: renderNodes(footer, onPress) },
        onPress,
      ),
    ];
  });
}

let activeColumnIndex = -1;

/**
 * Scrolls to the current player's column only once per turn, so that the user can scroll away from it.
 * @param {boolean} isNewPage
 */
function scrollToActiveColumn(isNewPage) {
  const header = dialog.querySelector("th[aria-current=true]");
  if (!(header instanceof HTMLTableCellElement) || (header.cellIndex === activeColumnIndex && !isNewPage)) return;
  activeColumnIndex = header.cellIndex;
  const sheet = header.closest(".sheet");
  const margin = Math.min(header.offsetWidth * 0.4, 16);
  if (sheet) sheet.scrollLeft = header.offsetLeft + header.offsetWidth + margin - sheet.clientWidth;
}

const getDialogTexts = () => [...dialog.querySelectorAll("h2, .text, .label")].map((element) => element.textContent);

/**
 * @param {Protocol.OpenPageState} page
 * @param {Protocol.OpenPageState | null} previousPage
 */
function restoreScrollAndFocus(page, previousPage) {
  const body = getElement("dialog-body");
  const isNewPage = !previousPage || previousPage.depth < page.depth;
  const { scrollTop = 0, focusedId = "" } = (!isNewPage && savedPositions[page.depth]) || {};
  body.scrollTop = scrollTop;
  if (isNewPage || !dialog.contains(document.activeElement)) {
    (findControl(dialog, focusedId) ?? dialog.querySelector("input") ?? titleElement).focus({ preventScroll: true });
  }
  const [scrollRequestCount, controlId] = page.scroll_request;
  if (previousPage && scrollRequestCount !== previousPage.scroll_request[0]) {
    if (controlId) findControl(body, controlId)?.scrollIntoView({ block: "nearest" });
    else body.scrollTop = 0;
  }
}

/**
 * Spreads each group of buttons that wraps evenly over its lines, so that no button is left alone on one.
 * @param {HTMLElement} container
 */
function balanceButtonRows(container) {
  for (const group of /** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll(".buttons:is(.row, .tabs)"))) {
    group.classList.remove("balanced");
    const buttons = [...group.querySelectorAll("button")];
    const lineTops = new Set(buttons.map((button) => Math.round((button.offsetTop + button.offsetHeight / 2) / 20)));
    const lineCount = Math.min(lineTops.size, Math.floor(buttons.length / 2));
    if (lineTops.size < 2 || buttons.length < 3) continue;
    const shortLineLength = Math.floor(buttons.length / lineCount);
    const longLineButtonCount = (buttons.length % lineCount) * (shortLineLength + 1);
    group.style.setProperty("--track-count", String(shortLineLength * (shortLineLength + 1)));
    for (const [index, button] of buttons.entries()) {
      button.style.setProperty("--span", String(shortLineLength + Number(index >= longLineButtonCount)));
    }
    group.classList.add("balanced");
    if (buttons.some(hasBrokenWord)) group.classList.remove("balanced");
  }
}

/** @param {HTMLElement} button */
const hasBrokenWord = (button) => button.scrollWidth > button.clientWidth + 1;

window.addEventListener("resize", () => balanceButtonRows(dialog));
