// Renders the fox's invitation to the tutorial, and its steps.

import { createIcon, getElement, setText } from "../dom.js";
import { getInputDevice } from "../input.js";

/** @param {Protocol.DeviceState} device */
export function renderTutorialPrompt({ tutorial_texts, tutorial_button_label }) {
  const prompt = getElement("tutorial");
  const text = tutorial_texts[getInputDevice()];
  prompt.hidden = !text;
  if (!prompt.querySelector("svg")) prompt.prepend(createIcon("fox-calm"));
  setText(getElement("tutorial-text"), text);
  setText(getElement("tutorial-button"), tutorial_button_label);
}
