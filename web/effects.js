// Plays the effects that `maxiyatzy/presentation/effects.py` chooses, other than those that need the browser edition.

import { createElement, getElement } from "./dom.js";
import { showReaction } from "./player_tags.js";

const CALLOUT_DURATION_S = 3;
const CONFETTI_COUNT = 60;
const CONFETTI_COLOURS = ["coral", "ocean", "honey", "plum", "mint", "rose"];

/** @typedef {NonNullable<Protocol.ServerMessage["effects"]>[number]} Effect */

/**
 * @param {Effect} effect
 * @param {number | null | undefined} ownSeat
 */
export function playEffect(effect, ownSeat) {
  const allowsMotion =
    !matchMedia("(prefers-reduced-motion: reduce)").matches && !document.querySelector(".reduced-motion");
  switch (effect.kind) {
    case "Banner":
      return showCaption(effect.text, effect.duration_s);
    case "KeepsakeCallout":
      return showCaption(effect.text, CALLOUT_DURATION_S);
    case "BotReaction":
      return showReaction(effect);
    case "Confetti":
      return allowsMotion && spawnConfetti();
    case "StarBurst": {
      const pointsElement = document.querySelector(`[data-line="${effect.line_id}"] .points`);
      return allowsMotion && pointsElement?.animate({ scale: [1, effect.is_glint ? 1.3 : 1.8, 1] }, 450);
    }
    case "Vibration":
      return allowsMotion && effect.seat === ownSeat && navigator.vibrate?.(effect.duration_ms);
  }
}

/** @type {(text: string, durationSeconds: number) => void} */
function showCaption(text, durationSeconds) {
  const caption = createElement("span", "", text);
  getElement("captions").append(caption);
  setTimeout(() => caption.remove(), durationSeconds * 1000);
}

function spawnConfetti() {
  for (let index = 0; index < CONFETTI_COUNT; index++) {
    const particle = createElement("span", "confetti");
    particle.dataset.colour = CONFETTI_COLOURS[index % CONFETTI_COLOURS.length];
    document.body.append(particle);
    const [peakX, peakHeight] = [100 * Math.random(), 50 + 50 * Math.random()];
    const keyframes = [
      { translate: `${index % 2 ? 100 : 0}vw 70vh`, rotate: "1 1 0 0turn", easing: "ease-out" },
      { translate: `${peakX}vw ${100 - peakHeight}vh`, offset: 0.25, easing: "ease-in" },
      { translate: `${peakX}vw 105vh`, rotate: `1 1 0 ${3 + 4 * Math.random()}turn` },
    ];
    particle.animate(keyframes, 2000 + 1200 * Math.random()).finished.then(() => particle.remove());
  }
}
