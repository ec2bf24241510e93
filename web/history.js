// Keeps one history entry for each open page, so that the browser's Back closes one page.

import { sendGoBack } from "./input.js";

/** @type {Protocol.OpenPageState | null} */
let topPage = null;
let entryDepth = history.state?.depth ?? 0;
let isTraversing = false; // during a `history.back()` of this module's own
let isClosingPages = false; // from the user's Back until the pages above `entryDepth` have closed
let lastClosedPageId = 0;

/** @param {Protocol.OpenPageState | null} page */
export function syncHistory(page) {
  topPage = page;
  const pageDepth = page?.depth ?? 0;
  isClosingPages &&= pageDepth > entryDepth;
  if (isTraversing) return;
  if (page && isClosingPages) {
    if (page.page_id !== lastClosedPageId) sendGoBack(page.page_id);
    lastClosedPageId = page.page_id;
  } else if (pageDepth < entryDepth) {
    isTraversing = true;
    history.back();
  } else {
    while (entryDepth < pageDepth) history.pushState({ depth: ++entryDepth }, "");
  }
}

history.replaceState({ depth: entryDepth }, "");
window.addEventListener("popstate", ({ state }) => {
  if (!state) return history.replaceState({ depth: entryDepth }, ""); // a link has changed the fragment
  entryDepth = state.depth;
  isClosingPages ||= !isTraversing;
  isTraversing = false;
  lastClosedPageId = 0;
  syncHistory(topPage);
});
