// Plays the game in `page` automatically, and calls `onRender` with the displayed state after each DOM change.

/** biome-ignore-all lint/correctness/noUnusedVariables: the tests call `startAutoplay` */
function startAutoplay(page, onRender) {
  const queryAll = (selector) => [...page.querySelectorAll(selector)];
  const queryEnabled = (selector) => queryAll(`${selector}:not([aria-disabled="true"], [hidden])`);
  const readState = () => ({
    headline: page.querySelector("#headline").textContent,
    rollsLeft: Number.parseInt(page.querySelector("#rolls").textContent, 10),
    dice: page.querySelector("#dice-read").textContent,
    card: Object.fromEntries(
      queryAll("#card button[data-state=written]").map((row) => [row.dataset.line, Number(row.lastChild.textContent)]),
    ),
    errorText: page.querySelector("#error-text").textContent + page.querySelector("#not-saving").textContent,
  });
  const reportState = () =>
    (queryAll("html:not([data-cached-state]) #card .line").length || readState().errorText) && onRender(readState());
  new MutationObserver(reportState).observe(page.body, { subtree: true, childList: true, attributes: true });
  reportState();
  let tickCount = 0;
  return setInterval(() => {
    const [row] = queryEnabled("#card button");
    const [die] = queryEnabled("#tray button");
    tickCount += 1;
    if (!page.querySelector("#dialog").hidden) return;
    if (queryAll(".unconfirmed").length) row?.click();
    else if (die && tickCount % 3 === 0) die.click();
    else if (row && (tickCount % 5 === 0 || !queryEnabled("#roll").length)) row.click();
    else queryEnabled("#roll")[0]?.click();
  }, 30);
}
