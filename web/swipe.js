// Detects the swipe gesture that throws the dice.

const MIN_SWIPE_DISTANCE_PX = 24; // a shorter movement is a tap
const VELOCITY_WINDOW_MS = 100;
const PIXELS_PER_DIE = 40;
const MAX_SPEED = 80; // die widths per second

/** @typedef {{x: number, y: number, time: number}} PointerSample */

/**
 * @param {HTMLElement} area
 * @param {HTMLElement} bubble is translated with the pointer
 * @param {(velocity: [number, number]) => void} onSwipe receives [right, down] in die widths per second
 * @param {(offset: number[] | null) => void} [onDrag] receives the drag offset in pixels, or null on release
 */
export function watchSwipes(area, bubble, onSwipe, onDrag) {
  /** @type {PointerSample[] | null} */
  let samples = null;
  let activePointerId = -1; // only the most recently pressed pointer is tracked
  let lastSwipeTime = -Infinity;
  /** @param {PointerEvent} event */
  const createSample = (event) => ({ x: event.clientX, y: event.clientY, time: event.timeStamp });
  const endDrag = () => {
    samples = null;
    bubble.style.transform = "";
    onDrag?.(null);
  };

  area.addEventListener("pointerdown", (event) => {
    activePointerId = event.pointerId;
    samples = bubble.hidden ? null : [createSample(event)];
    if (samples) onDrag?.([0, 0]);
  });
  window.addEventListener("pointermove", (event) => {
    if (!samples || event.pointerId !== activePointerId) return;
    samples.push(createSample(event));
    const offset = [event.clientX - samples[0].x, event.clientY - samples[0].y];
    bubble.style.transform = `translate(${offset[0]}px, ${offset[1]}px)`;
    onDrag?.(offset);
  });
  window.addEventListener("pointercancel", (event) => event.pointerId === activePointerId && endDrag());
  window.addEventListener("pointerup", (event) => {
    if (!samples || event.pointerId !== activePointerId) return;
    const last = createSample(event);
    const first = samples[0];
    const windowStart = samples.filter((sample) => last.time - sample.time >= VELOCITY_WINDOW_MS).pop() || first;
    const isSwipe = samples.some(
      (sample) => Math.hypot(sample.x - first.x, sample.y - first.y) > MIN_SWIPE_DISTANCE_PX,
    );
    endDrag();
    if (!isSwipe) return;
    lastSwipeTime = event.timeStamp;
    const seconds = Math.max(last.time - windowStart.time, 1) / 1000;
    const velocity = [last.x - windowStart.x, last.y - windowStart.y].map(
      (pixels) => pixels / seconds / PIXELS_PER_DIE,
    );
    const clampDivisor = Math.max(Math.hypot(...velocity) / MAX_SPEED, 1);
    onSwipe([velocity[0] / clampDivisor, velocity[1] / clampDivisor]);
  });
  // The bubble stays under the pointer until release, so the browser may also fire a click for the swipe.
  area.addEventListener(
    "click",
    (event) => event.timeStamp - lastSwipeTime < VELOCITY_WINDOW_MS && event.stopPropagation(),
    true,
  );
}
