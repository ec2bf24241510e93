// Sends the user's input to Python, with the click or key press that caused it, for the double-press rule.

/** @type {Transport} */
let transport;
/** @type {Protocol.Press | null} set only while its event is being dispatched */
let currentPress = null;
let inputDevice = matchMedia("(hover: hover) and (pointer: fine)").matches ? "KEYS" : "POINTER";

/** Returns the name of the `InputDevice` that prompts must describe. */
export const getInputDevice = () => inputDevice;

/** @param {"POINTER" | "KEYS" | "GAMEPAD"} device */
export function setInputDevice(device) {
  if (device === inputDevice) return;
  inputDevice = device;
  window.dispatchEvent(new Event("inputdevicechange"));
}

/** @param {Transport} newTransport */
export function connectTransport(newTransport) {
  transport = newTransport;
  let isTouch = false; // Safari's click events don't report it
  /** @param {Event} event */
  const recordPress = (event) => {
    const isFromPointer = event instanceof MouseEvent && event.detail > 0;
    /** @type {Protocol.Press["point"]} */
    const point = isFromPointer ? [event.clientX, event.clientY] : null;
    currentPress = { kind: "Press", time_s: event.timeStamp / 1000, point, is_touch: isTouch };
    setTimeout(() => (currentPress = null));
    if (isFromPointer || (event instanceof KeyboardEvent && !(event.target instanceof HTMLInputElement))) {
      setInputDevice(isFromPointer ? "POINTER" : "KEYS");
    }
  };
  window.addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  for (const eventType of ["click", "keydown"]) window.addEventListener(eventType, recordPress, true);
}

const getSnapshotId = () => transport.state?.snapshot_id ?? 0;

/** @param {InputMessage} message */
export function sendMessage(message) {
  if (transport.state) document.body.classList.add("awaiting-reply");
  transport.sendMessage({ ...message, press: currentPress });
}

/** @param {number} page_id */
export const sendGoBack = (page_id) => sendMessage({ kind: "GoBackMessage", page_id });

/** @param {Protocol.CommandMessage["command"]} command */
export const sendCommand = (command) => sendMessage({ kind: "CommandMessage", snapshot_id: getSnapshotId(), command });

/** @type {(pageId: number, controlId: string, text?: string) => void} `pageId` 0 is the play screen */
export const sendPress = (page_id, control_id, text = "") =>
  sendMessage({ kind: "PressControlMessage", page_id, control_id, text });

/** @type {(inputName: string, selectedRowId: string) => void} */
export const sendShortcut = (input_name, selected_row_id) =>
  sendMessage({ kind: "ShortcutMessage", snapshot_id: getSnapshotId(), input_name, selected_row_id });

/** @param {string} cellId as in "cell 2 sixes" */
export function sendCellPress(cellId) {
  const [, seat, line_id] = cellId.split(" ");
  sendMessage({ kind: "PressCellMessage", snapshot_id: getSnapshotId(), seat: Number(seat), line_id });
}
