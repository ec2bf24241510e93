// Maps device motion to bubble drags. The end of a long, hard shake throws the dice; handing the phone over doesn't.

const [MIN_ACCELERATION, PEAK_ACCELERATION] = [3, 12]; // m/s²
const MIN_PEAKS_TO_THROW = 6; // each peak must oppose the direction of the previous one
const IDLE_TIMEOUT_MS = 300;
const PIXELS_PER_ACCELERATION = 3;

/**
 * @param {(offset: number[] | null) => void} onDrag receives the offset in pixels, or null when the shake ends
 * @param {() => void} onThrow
 * @param {() => boolean} isEnabled
 */
export function watchDeviceShake(onDrag, onThrow, isEnabled) {
  let peakCount = 0;
  let lastPeak = [0, 0];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idleTimer;
  const endShake = () => {
    if (peakCount >= MIN_PEAKS_TO_THROW) onThrow();
    peakCount = 0;
    onDrag(null);
  };
  window.addEventListener("devicemotion", ({ acceleration }) => {
    const [x, y] = [acceleration?.x ?? 0, acceleration?.y ?? 0];
    if (!isEnabled() || Math.hypot(x, y) < MIN_ACCELERATION) return;
    if (Math.hypot(x, y) > PEAK_ACCELERATION && (!peakCount || x * lastPeak[0] + y * lastPeak[1] < 0)) {
      peakCount += 1;
      lastPeak = [x, y];
    }
    onDrag([-x * PIXELS_PER_ACCELERATION, y * PIXELS_PER_ACCELERATION]);
    clearTimeout(idleTimer);
    idleTimer = setTimeout(endShake, IDLE_TIMEOUT_MS);
  });
}

/** iOS reports motion only after this request, which must be made from a click handler. */
export function requestMotionPermission() {
  const motionApi = /** @type {{requestPermission?: () => Promise<string>} | undefined} */ (window.DeviceMotionEvent);
  motionApi?.requestPermission?.();
}
