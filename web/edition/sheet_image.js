// Renders a page's score sheet to a canvas, for export as an image.

import { createElement } from "../dom.js";

const [MARGIN, LINE_HEIGHT, NAME_COLUMN_WIDTH, MIN_COLUMN_WIDTH, RESOLUTION_SCALE] = [28, 30, 190, 96, 2];
const COLOURS = { frame: "#96633c", background: "#fbf1da", divider: "#ecd9b0", label: "#4a3528", accent: "#23306e" };

/** @param {Protocol.Page} page */
export function renderSheetImage({ title, header, body }) {
  const nodes = [...header, ...body];
  const { columns, lines } = nodes.find((node) => node.kind === "ScoreSheet") ?? { columns: [], lines: [] };
  const subtitles = nodes.flatMap((node) => (node.kind === "Text" ? [node.text] : []));
  const contentWidth = Math.max(NAME_COLUMN_WIDTH + MIN_COLUMN_WIDTH * columns.length, 380);
  const columnWidth = (contentWidth - NAME_COLUMN_WIDTH) / columns.length;
  const [width, height] = [
    contentWidth + 2 * MARGIN,
    LINE_HEIGHT * (lines.length + subtitles.length + 2.5) + 2 * MARGIN,
  ];
  const canvas = Object.assign(createElement("canvas"), {
    width: width * RESOLUTION_SCALE,
    height: height * RESOLUTION_SCALE,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(RESOLUTION_SCALE, RESOLUTION_SCALE);
  context.textBaseline = "middle";
  let top = MARGIN;

  /** @type {(colour: string, ...rect: [number, number, number, number]) => void} */
  const drawRect = (colour, ...rect) => Object.assign(context, { fillStyle: colour }).fillRect(...rect);
  /** @type {(text: string, colour: string, fontSize: number, maxWidth: number, columnIndex?: number) => void} */
  const drawText = (text, colour, fontSize, maxWidth, columnIndex) => {
    const textAlign = columnIndex === undefined ? "left" : "center";
    Object.assign(context, { fillStyle: colour, font: `800 ${fontSize}px Nunito, sans-serif`, textAlign });
    const x = MARGIN + (columnIndex === undefined ? 6 : NAME_COLUMN_WIDTH + (columnIndex + 0.5) * columnWidth);
    context.fillText(text, x, top + LINE_HEIGHT / 2, maxWidth - 10);
  };

  drawRect(COLOURS.frame, 0, 0, width, height);
  drawRect(COLOURS.background, 12, 12, width - 24, height - 24);
  drawText(title, COLOURS.accent, 26, contentWidth);
  top += LINE_HEIGHT * 1.3;
  for (const subtitle of subtitles) {
    drawText(subtitle, COLOURS.label, 14, contentWidth);
    top += LINE_HEIGHT;
  }
  for (const [index, { headings }] of columns.entries()) drawText(headings[0], COLOURS.accent, 16, columnWidth, index);
  for (const { name, section, cells } of lines) {
    top += LINE_HEIGHT;
    drawRect(
      section === "total" ? COLOURS.accent : COLOURS.divider,
      MARGIN,
      top,
      contentWidth,
      section === "row" ? 1 : LINE_HEIGHT,
    );
    drawText(name, section === "total" ? COLOURS.background : COLOURS.label, 16, NAME_COLUMN_WIDTH);
    for (const [index, { value_text, is_corrected }] of cells.entries()) {
      drawText(
        is_corrected ? `${value_text} ◆` : value_text,
        section === "total" ? COLOURS.background : COLOURS.accent,
        18,
        columnWidth,
        index,
      );
    }
  }
  return canvas;
}
