// Handles the input that drags the bubble, throws the dice and speeds up animations. It works before Python has started.

import { getElement } from "../dom.js";
import { sendCommand } from "../input.js";
import { watchSwipes } from "../swipe.js";
import { watchDeviceShake } from "./shake_detection.js";
import { playSound } from "./sound.js";

const DOUBLE_TAP_MS = 400; // a press this soon after a throw is a double tap, and doesn't speed up the animation

export class ThrowController {
  /** @type {import("./dice_renderer.js").DiceRenderer | null} */
  diceRenderer = null;
  #transport;
  /** @type {number[] | null} */
  #dragOffset = null;
  /** @type {Protocol.ThrowDice | null} an unacknowledged throw; the bubble stays where it was released */
  #pendingThrow = null;
  #wasThrownBeforeStart = false;
  #lastThrowTime = 0;

  /** @param {import("./worker_transport.js").WorkerTransport} transport */
  constructor(transport) {
    this.#transport = transport;
    watchSwipes(
      getElement("lawn"),
      getElement("bubble"),
      (velocity) => this.throwDice(velocity),
      (offset) => this.dragBubble(offset),
    );
    watchDeviceShake(
      (offset) => this.dragBubble(offset),
      () => this.releaseBubble(null),
      () => transport.state?.device.scene.allows_shaking ?? false,
    );
    getElement("roll").onclick = getElement("bubble").onclick = () => this.throwDice(null);
    getElement("play").addEventListener("pointerdown", () => this.#skipDelays());
  }

  /** @param {[number, number] | null} velocity [right, down] in die widths per second, or null for a default throw */
  throwDice(velocity) {
    const state = this.#transport.state;
    if (state && (state.shared.is_rolling || (!state.client.turn && state.shared.current_seat !== null)))
      return this.#skipDelays();
    this.#pendingThrow = { kind: "ThrowDice", velocity };
    this.#lastThrowTime = performance.now();
    this.#wasThrownBeforeStart = !state;
    this.diceRenderer?.setDragOffset(this.#dragOffset ?? [0, 0]);
    sendCommand(this.#pendingThrow);
  }

  /**
   * Must be called with each new state, after `diceRenderer` has received it.
   * @param {Protocol.BrowserState} state
   * @param {boolean} isFirstState
   */
  handleState(state, isFirstState) {
    // A throw made before Python started must not reroll restored dice that the player hasn't seen.
    const isBeforeFirstRoll = state.shared.dice.every(({ face }) => face === null) && !state.shared.sheet;
    if (isFirstState && this.#pendingThrow && this.#canThrow && isBeforeFirstRoll) {
      return sendCommand(this.#pendingThrow);
    }
    if (!this.#pendingThrow || !this.#transport.isAcknowledged) return;
    if (this.#wasThrownBeforeStart) this.diceRenderer?.enableFastForward();
    this.#pendingThrow = this.#dragOffset = null;
    this.diceRenderer?.setDragOffset(null);
  }

  get #canThrow() {
    const state = this.#transport.state;
    return !state || (Boolean(state.client.turn?.can_throw) && getElement("dialog").hidden);
  }

  /** @param {number[] | null} offset in pixels, or null on release */
  dragBubble(offset) {
    if (!this.#canThrow && offset) return;
    if (offset && !this.#dragOffset) playSound("grab");
    const previousOffset = this.#dragOffset;
    this.#dragOffset = offset;
    // A release is deferred, because `throwDice` is called just after it.
    if (offset) this.diceRenderer?.setDragOffset(offset);
    else queueMicrotask(() => this.diceRenderer?.setDragOffset(this.#pendingThrow ? previousOffset : null));
  }

  /** @param {[number, number] | null} velocity as for `throwDice`, which is called if the dice can be thrown */
  releaseBubble(velocity) {
    if (this.#canThrow) this.throwDice(velocity);
    this.dragBubble(null);
  }

  #skipDelays() {
    if (performance.now() - this.#lastThrowTime < DOUBLE_TAP_MS) return;
    this.diceRenderer?.enableFastForward();
    if (this.#transport.state && !this.#transport.state.client.turn) this.#transport.sendRequest("skipBotDelay");
  }
}
