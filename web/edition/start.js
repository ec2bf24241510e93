// Loads the main script, or reports that the browser is unsupported. It uses only syntax that old browsers can parse.
// biome-ignore-all lint: newer syntax would fail in the browsers that this script detects

(function () {
  var scriptLink = /** @type {HTMLLinkElement} */ (document.getElementById("page-script"));

  function showTooOld() {
    var configElement = document.getElementById("config");
    /** @type {BuildConfig} */
    var config = JSON.parse((configElement && configElement.textContent) || "");
    var language = config.languages[navigator.language.split("-")[0]] || "en";
    document.documentElement.lang = language;
    document.body.className = "too-old";
    document.body.textContent = config.ui_strings[language].tooOld;
  }

  /** @param {ErrorEvent} event */
  function handleLoadError(event) {
    if (event.error instanceof SyntaxError) showTooOld();
  }

  if (!(window.WebAssembly && window.BroadcastChannel && window.CSS && CSS.supports("selector(:has(a))"))) {
    return showTooOld();
  }
  var script = Object.assign(document.createElement("script"), { type: "module", src: scriptLink.href });
  window.addEventListener("error", handleLoadError);
  script.onload = function () {
    window.removeEventListener("error", handleLoadError);
  };
  document.head.appendChild(script);
})();
