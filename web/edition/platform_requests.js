// The clipboard, the file picker, downloads and sharing.
// Safari allows all but downloads only inside a click handler, so buttons declare them in `gesture_request`.

import { createElement, getElement } from "../dom.js";
import { requestMotionPermission } from "./shake_detection.js";
import { renderSheetImage } from "./sheet_image.js";

const OBJECT_URL_LIFETIME_MS = 60_000;

/** @typedef {(messageKey: string, detail?: string) => void} BannerHandler shows a UI string, or hides the banner for "" */

/**
 * @param {NonNullable<WorkerMessage["platform_requests"]>[number]} request
 * @param {NonNullable<WorkerMessage["filesByPath"]>} filesByPath
 * @param {BannerHandler} showBanner
 */
export function executePlatformRequest(request, filesByPath, showBanner) {
  /** @type {(content: BlobPart | null, type: string) => unknown} */
  const deliverContent = (content, type) =>
    content && deliverFile(new File([content], request.file_name, { type }), showBanner);
  if (request.kind === "DownloadFile") deliverContent(filesByPath[request.path], "application/octet-stream");
  else renderSheetImage(request.page).toBlob((png) => deliverContent(png, "image/png"));
}

/**
 * Downloads `file`, or offers to share it on a phone that can, since browsers inside apps drop downloads silently.
 * @param {File} file
 * @param {BannerHandler} showBanner
 */
function deliverFile(file, showBanner) {
  if (!(matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files: [file] }))) return downloadFile(file);
  const downloadAndClose = () => {
    showBanner("");
    downloadFile(file);
  };
  showBanner("fileReady");
  getElement("download-file").onclick = downloadAndClose;
  getElement("share-file").onclick = () =>
    navigator.share({ files: [file] }).then(
      () => showBanner(""),
      (error) => error.name === "AbortError" || downloadAndClose(), // Chrome shares only certain file types
    );
}

/** @param {File} file */
function downloadFile(file) {
  const href = URL.createObjectURL(file);
  Object.assign(createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

/**
 * @param {string} text
 * @param {BannerHandler} showBanner
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyText(text, showBanner) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    showBanner("notCopied", text);
    return false;
  }
}

/**
 * Lets a click reach a copy button, whose action reports success, only after its text has been copied.
 * @param {BannerHandler} showBanner
 */
function watchCopyButtons(showBanner) {
  let isForwardingClick = false;
  /** @param {Event} event */
  const copyAndForwardClick = async (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (isForwardingClick || button?.dataset.gestureRequest !== "copy") return;
    event.stopPropagation();
    isForwardingClick = await copyText(button.dataset.clipboardText ?? "", showBanner);
    if (isForwardingClick) button.click();
    isForwardingClick = false;
  };
  getElement("dialog").addEventListener("click", copyAndForwardClick, true);
}

/** @param {{onFile: (file: File) => void, onLink: (text: string) => void, showBanner: BannerHandler}} handlers */
export function watchGestureRequests({ onFile, onLink, showBanner }) {
  const input = /** @type {HTMLInputElement} */ (getElement("file"));
  input.onchange = () => {
    for (const file of input.files ?? []) onFile(file);
    input.value = "";
  };
  watchCopyButtons(showBanner);
  getElement("dialog").addEventListener("click", async ({ target }) => {
    const { gestureRequest } = /** @type {Element} */ (target).closest("button")?.dataset ?? {};
    if (gestureRequest === "pick_file") input.click();
    if (gestureRequest === "allow_motion") requestMotionPermission();
    if (gestureRequest !== "paste_link") return;
    const text = await navigator.clipboard?.readText().catch(() => "");
    if (text?.includes("MXYZ")) onLink(text);
    else showBanner("notPasted");
  });
}
