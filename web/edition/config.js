// The data that the page needs before Python has started: the build's configuration and the cached appearance.

/** @type {BuildConfig} */
export const config = JSON.parse(document.getElementById("config")?.textContent ?? "");

/** @param {string} path relative to this version's directory */
export const getAssetUrl = (path) => new URL(path, import.meta.url).href;

/**
 * Returns the previous visit's language, landscape and dice colour, so that the first paint matches them.
 * The result is empty if the browser denies access to localStorage.
 * @returns {Partial<Landscape & {language: string, colour: string}>}
 */
export function loadAppearance() {
  try {
    return JSON.parse(localStorage.getItem("maxiyatzy-look") ?? "{}");
  } catch {
    return {};
  }
}

/** @param {object} appearance */
export function saveAppearance(appearance) {
  try {
    localStorage.setItem("maxiyatzy-look", JSON.stringify(appearance));
  } catch {
    // See `loadAppearance`.
  }
}
