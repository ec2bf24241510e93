// Renders each kind of node in `maxiyatzy/pages/core/nodes.py`. Nothing here is specific to one page.

import { renderBarChart, renderGauge, renderLineChart } from "./charts.js";
import {
  createContainer,
  createControl,
  createDie,
  createDieIcon,
  createElement,
  createHeading,
  createIcon,
  createPicture,
} from "./dom.js";
import { createCardFrame, createColumns, fillLine } from "./scorecard.js";
import { renderSheet } from "./sheet.js";

const MAX_TEXT_LENGTH = 21_000; // above every page's own limit, so that the page can report a text as too long
const MAX_GRID_COLUMNS = 6;
/** @type {Record<string, string>} */
const GLYPH_BY_ICON = { back: "‹", forward: "›", up: "↑", close: "×", check: "✓", unticked: "○" };

/** @type {{[Node in PageNode as Node["kind"]]: (node: Node, onPress: PressHandler) => Element | null}} */
const RENDERER_BY_KIND = {
  Text: renderText,
  Spacer: ({ height_ems }) => setStyle(createElement("div"), "height", `${height_ems}em`),
  ButtonGroup: renderButtonGroup,
  TextField: renderTextField,
  StatTiles: ({ tiles }) =>
    createContainer(
      "div",
      "tiles",
      tiles.map(([valueText, caption]) => createContainer("p", "", [createElement("b", "", valueText), ` ${caption}`])),
    ),
  LargeNumber: ({ text, has_stars }) => createElement("p", has_stars ? "big starred" : "big", text),
  ListItem: renderListItem,
  InputBinding: ({ name, description }) =>
    createContainer("p", "term", [createElement("kbd", "", name), ` ${description}`]),
  DiceExampleTable: ({ examples }) => createContainer("div", "", examples.map(renderDiceExample)),
  RerollDiagram: renderRerollDiagram,
  Podium: renderPodium,
  Gallery: ({ tiles }) => createContainer("div", "gallery", tiles.map(renderGalleryTile)),
  LineChart: renderLineChart,
  BarChart: renderBarChart,
  Gauge: renderGauge,
  Calendar: renderCalendar,
  PositionView: () => null, // `pages.js` lays out the whole page around it
  ScoreSheet: renderScoreSheet,
  QrCode: ({ link }) => createElement("p", "text", link),
};

/**
 * @param {PageNode[]} nodes
 * @param {PressHandler} onPress
 */
export function renderNodes(nodes, onPress) {
  const renderers = /** @type {Record<string, (node: PageNode, onPress: PressHandler) => Element | null>} */ (
    RENDERER_BY_KIND
  );
  return nodes.flatMap((node) => renderers[node.kind](node, onPress) ?? []);
}

/**
 * @param {HTMLElement} element
 * @param {string} property
 * @param {string} value
 */
function setStyle(element, property, value) {
  element.style.setProperty(property, value);
  return element;
}

/** @param {Protocol.Text} node */
function renderText({ text, tone, is_bold, is_small, scale, is_centred, is_heading, visibility }) {
  const className = ["text", tone, visibility, is_bold && "bold", is_centred && "centred"].filter(Boolean).join(" ");
  return setStyle(
    createElement(is_heading ? "h3" : "p", className, text),
    "font-size",
    `${scale * (is_small ? 0.85 : 1)}em`,
  );
}

/**
 * @param {Protocol.Button} button
 * @param {PressHandler} onPress
 */
export function renderButton(button, onPress) {
  const { variant, icon, colour, picture, avatar, is_icon_only, label } = button;
  const glyph = GLYPH_BY_ICON[icon ?? ""];
  const element = createControl(button, onPress, variant, [
    is_icon_only && glyph ? glyph : colour && is_icon_only ? "" : label,
  ]);
  if (button.label_width_ems && button.flex_grow === 1 && !button.sizing_labels.length)
    element.style.maxWidth = `${button.label_width_ems + 2}em`;
  if (picture) element.prepend(createPicture(picture));
  if (avatar) element.prepend(createIcon(`${avatar}-calm`));
  else if (colour) element.prepend(createDie(5, { colour }));
  if (glyph && !is_icon_only) element.prepend(`${glyph} `);
  const { gesture_request: gestureRequest, clipboard_text: clipboardText } = button;
  if (gestureRequest) Object.assign(element.dataset, { gestureRequest, clipboardText });
  element.classList.toggle("sign", Boolean(is_icon_only && (glyph || colour)));
  return element;
}

/**
 * Returns null for an on-screen keyboard, because a phone has its own.
 * @param {Protocol.ButtonGroup} node
 * @param {PressHandler} onPress
 */
function renderButtonGroup({ buttons, label, spoken_label, layout }, onPress) {
  if (layout === "keyboard" || !buttons.length) return null;
  /** @type {HTMLElement[]} */
  const children = buttons.map((button) => renderButton(button, onPress));
  if (label) children.splice(layout === "stepper" ? 1 : 0, 0, createElement("span", "label", label));
  const group = createContainer("div", `buttons ${layout}`, children);
  const lineCount = Math.ceil(buttons.length / MAX_GRID_COLUMNS);
  setStyle(group, "--column-count", String(Math.ceil(buttons.length / lineCount)));
  if (label || spoken_label) {
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", label || spoken_label);
  }
  return group;
}

/**
 * @param {Protocol.TextField} node
 * @param {PressHandler} onPress
 */
function renderTextField({ text, submit_button }, onPress) {
  const input = Object.assign(createElement("input"), { value: text, autocomplete: "off" });
  input.setAttribute("aria-labelledby", "dialog-title");
  const form = createContainer("form", "field", [input, createElement("button", "main", submit_button.label)]);
  form.onsubmit = (event) => {
    event.preventDefault();
    onPress(submit_button.id, input.value.slice(0, MAX_TEXT_LENGTH));
    input.value = text; // the field stays in place for a further text, so that a phone's keyboard stays open
    input.focus();
  };
  return form;
}

/**
 * @param {Protocol.ListItem} item
 * @param {PressHandler} onPress
 */
function renderListItem(item, onPress) {
  const { name, detail, value_text, rank, colour, avatar, result_mark, dots, dice, trailing_button } = item;
  const textBlock = createContainer("span", "item-text", [
    createElement("b", "", name),
    createElement("small", "", detail),
  ]);
  if (dice.length)
    textBlock.append(
      createContainer(
        "span",
        "dice",
        dice.map((face) => createDie(face)),
      ),
    );
  const badge = result_mark
    ? createElement("span", `tick ${result_mark}`)
    : rank
      ? createElement("span", "rank", rank === 1 ? "★" : String(rank))
      : "";
  const icon = avatar ? createIcon(`${avatar}-calm`) : colour ? createDie(5, { colour }) : "";
  const dotElements = dots.map((mark) => createElement("span", `tick ${mark}`));
  const children = [
    badge,
    icon,
    textBlock,
    dots.length ? createContainer("span", "dots", dotElements) : "",
    createElement("b", dice.length ? "value bad" : "value", value_text),
  ];
  return createContainer("div", "buttons", [
    createControl(item, onPress, "item", children),
    trailing_button ? renderButton(trailing_button, onPress) : "",
  ]);
}

/**
 * @param {HTMLElement} element
 * @param {string} label replaces its content for a screen reader
 */
function describeAsImage(element, label) {
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", label);
  return element;
}

/** @param {Protocol.Podium} node */
function renderPodium({ steps, spoken_text }) {
  const stepElements = steps.map(({ headings, value_text, height_fraction, colour, avatar, is_highlighted }) =>
    createContainer("div", is_highlighted ? "highlighted" : "", [
      avatar ? createIcon(`${avatar}-${is_highlighted ? "glad" : "calm"}`) : createDie(5, { colour }),
      setStyle(createElement("b", "", value_text), "--height", String(height_fraction)),
      createHeading(headings),
    ]),
  );
  return describeAsImage(createContainer("div", "podium", stepElements), spoken_text);
}

/** @param {Protocol.GalleryTile} tile */
function renderGalleryTile({ picture, title, caption, is_earned, spoken_text }) {
  const children = [createPicture(picture), createElement("b", "", title), createElement("small", "", caption)];
  return describeAsImage(createContainer("p", is_earned ? "earned" : "", children), spoken_text);
}

/** @param {Protocol.DiceExample} example */
function renderDiceExample({ name, dice, value_text, spoken_text }) {
  const element = createContainer("p", "example", [
    createElement("b", "", name),
    createContainer("span", "dice", dice.map(createDieIcon)),
    createElement("b", "value", value_text),
  ]);
  return describeAsImage(element, spoken_text);
}

/** @param {Protocol.RerollDiagram} node */
function renderRerollDiagram({ faces_before, faces_after, kept_count, caption }) {
  /** @param {number[]} faces */
  const renderDice = (faces) =>
    createContainer(
      "span",
      "dice",
      faces.map((face, index) => createDie(face, { group: Number(index < kept_count) })),
    );
  const diagram = createContainer("p", "reroll", [
    renderDice(faces_before),
    "↓",
    renderDice(faces_after),
    createElement("b", "", caption),
  ]);
  diagram.setAttribute("aria-hidden", "true");
  return diagram;
}

/**
 * @param {Protocol.Calendar} node
 * @param {PressHandler} onPress
 */
function renderCalendar({ weekdays, weeks }, onPress) {
  const dayElements = weeks
    .flat()
    .map((day) =>
      day
        ? createControl(day, onPress, "day", [String(day.day_number), createElement("b", "", day.value_text)])
        : createElement("span"),
    );
  return createContainer("div", "calendar", [
    ...weekdays.map((name) => createElement("small", "", name)),
    ...dayElements,
  ]);
}

/**
 * Renders a sheet with one column like the play screen's scorecard.
 * @param {Protocol.SheetLine[]} lines
 */
function renderSoloScorecard(lines) {
  const displayedLines = lines.filter(({ id, section }) => section === "row" || ["bonus", "extra"].includes(id));
  const elements = displayedLines.map(({ name, dice_icons, cells }) =>
    fillLine(createElement(dice_icons.length ? "div" : "p"), name, dice_icons, cells[0].value_text),
  );
  const upperCount = displayedLines.findIndex(({ id }) => id === "bonus") + 1;
  return createCardFrame(createColumns(elements.slice(0, upperCount), elements.slice(upperCount)));
}

/**
 * @param {Protocol.ScoreSheet} node
 * @param {PressHandler} onPress
 */
function renderScoreSheet(node, onPress) {
  const { columns, lines } = node;
  if (columns.length === 1 && !lines.some(({ cells }) => cells[0].action)) return renderSoloScorecard(lines);
  return renderSheet(node, onPress);
}
