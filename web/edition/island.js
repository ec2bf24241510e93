// Displays the sky, the island and its keepsakes, as images pre-rendered by the desktop game and scaled to `#lawn`.

import { createElement, getElement, renderList } from "../dom.js";
import { config, getAssetUrl } from "./config.js";

// The area that must be visible, in die widths around the lawn's centre. The tray may cover the rock below it.
const [VISIBLE_WIDTH, EXTENT_ABOVE, EXTENT_BELOW] = [22.4, 7.2, 4.6];
const PROMPT_HEIGHT_PX = 8; // the prompt may cover the treetops, but not the lawn
const FADE_MS = 1200;
const portraitQuery = matchMedia("(orientation: portrait)");

/** @typedef {{x: number, y: number, dieSize: number}} Viewport the lawn's centre in `#play` and a die's width, in pixels */

/** @type {Landscape | undefined} */
let currentLandscape;

/** @param {(viewport: Viewport) => void} onChange */
export function watchLayout(onChange) {
  const observer = new ResizeObserver(() => {
    const [playArea, lawn] = [getElement("play"), getElement("lawn")];
    const availableHeight = lawn.offsetHeight - PROMPT_HEIGHT_PX;
    const fittingSize = Math.min(lawn.offsetWidth / VISIBLE_WIDTH, availableHeight / (EXTENT_ABOVE + EXTENT_BELOW));
    const dieSize = Math.max(fittingSize, 0.1);
    const lawnOffset = (PROMPT_HEIGHT_PX + dieSize * (EXTENT_ABOVE - EXTENT_BELOW)) / 2; // from the centre of `#lawn`
    const x = lawn.offsetLeft + lawn.offsetWidth / 2;
    const y = lawn.offsetTop + lawn.offsetHeight / 2 + lawnOffset;
    playArea.style.setProperty("--lawn-offset", `${lawnOffset}px`);
    const [left, top, width, height] = config.framing.span.map((dieWidths) => dieWidths * dieSize);
    Object.assign(getElement("island").style, {
      left: `${x + left}px`,
      top: `${y + top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    playArea.style.setProperty("--die", `${dieSize}px`);
    onChange({ x, y, dieSize });
  });
  for (const id of ["play", "lawn"]) observer.observe(getElement(id));
  portraitQuery.addEventListener("change", () => currentLandscape && renderLandscape(currentLandscape));
}

/** @param {Landscape} landscape */
export function renderLandscape(landscape) {
  currentLandscape = landscape;
  const { season, time_of_day, keepsakes } = landscape;
  getElement("island").dataset.season = season;
  const variant = `${season}-${Math.round(time_of_day * (config.framing.hours - 1))}`;
  fadeToImage(getElement("sky-image"), `sky-${variant}-${portraitQuery.matches ? "tall" : "wide"}`);
  fadeToImage(getElement("land"), `island-${variant}`);
  const names = keepsakes.map((name) => `${season}-${name}`);
  renderList(getElement("keepsakes"), names, names, (name) => {
    const [left, top, width] = config.framing.keepsakes[name].map((fraction) => `${fraction * 100}%`);
    const image = createImage(`keepsake-${name}`);
    Object.assign(image.style, { left, top, width });
    return image;
  });
}

/** @param {string} imageName */
const createImage = (imageName) =>
  Object.assign(createElement("img"), { src: getAssetUrl(`pictures/${imageName}.webp`), alt: "" });

/**
 * @param {HTMLElement} container
 * @param {string} imageName
 */
function fadeToImage(container, imageName) {
  if (container.dataset.imageName === imageName) return;
  container.dataset.imageName = imageName;
  const previousImages = [...container.children];
  const image = createImage(imageName);
  container.append(image);
  image.onerror = () => image.remove();
  image.onload = async () => {
    if (previousImages.length) await image.animate({ opacity: [0, 1] }, FADE_MS).finished;
    for (const previousImage of previousImages) previousImage.remove();
  };
}
