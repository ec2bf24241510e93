// Polls the gamepads, and performs the bindings of their buttons.

import { setInputDevice } from "../input.js";
import { findBinding, performBinding } from "../shortcuts.js";

// The key map's name for each button index of the standard mapping.
const BUTTON_NAMES = `face_a face_b face_x face_y lshoulder rshoulder ltrigger rtrigger back start lstick rstick
  dpad_up dpad_down dpad_left dpad_right`.split(/\s+/);
const POLL_INTERVAL_MS = 40;
const DPAD_THRESHOLD = 0.6; // stick deflection above which it acts as the D-pad
const MAX_DRAG_PX = 60;
const MAX_THROW_SPEED = 34; // die widths per second

/** @param {import("./throw_controller.js").ThrowController} throwController */
export function watchGamepads(throwController) {
  let isPolling = false;
  /** @param {string} name */
  const isGrabButton = (name) => findBinding(name)?.device_action === "GRAB";
  /** @param {string[]} previousNames the buttons that were pressed at the previous poll */
  const pollGamepads = (previousNames) => {
    const gamepads = navigator.getGamepads().filter((gamepad) => gamepad !== null);
    const [x = 0, y = 0] = gamepads.find(({ axes }) => Math.hypot(axes[0], axes[1]) > 0.2)?.axes ?? [];
    const names = BUTTON_NAMES.filter((_, index) => gamepads.some(({ buttons }) => buttons[index]?.pressed));
    if (names.some(isGrabButton)) {
      throwController.dragBubble([x * MAX_DRAG_PX, y * MAX_DRAG_PX]);
    } else if (previousNames.some(isGrabButton)) {
      throwController.releaseBubble(x || y ? [x * MAX_THROW_SPEED, y * MAX_THROW_SPEED] : null);
    } else if (Math.hypot(x, y) > DPAD_THRESHOLD) {
      names.push(Math.abs(x) > Math.abs(y) ? `dpad_${x > 0 ? "right" : "left"}` : `dpad_${y > 0 ? "down" : "up"}`);
    }
    for (const name of names.filter((pressedName) => !previousNames.includes(pressedName))) {
      document.body.classList.add("by-keys", "by-gamepad");
      setInputDevice("GAMEPAD");
      performBinding(name);
    }
    isPolling = gamepads.length > 0;
    if (isPolling) setTimeout(pollGamepads, POLL_INTERVAL_MS, names);
  };
  window.addEventListener("gamepadconnected", () => isPolling || pollGamepads([]));
}
