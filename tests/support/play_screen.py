"""Layout checks of the web play screen, for the phone page and the browser app."""

PHONE_SIZES = ((390, 664), (360, 640), (844, 390))

FIND_HIDDEN_PARTS_SCRIPT = """(scope) => {
  const root = document.querySelector(scope);
  const parts = root.querySelectorAll(`.roll-counter b, [data-testid=total], .socket .die, .lock, .line, .line .points,
    #players b, .action-bar button:not([hidden])`);
  const isHidden = (part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const clip = part.closest(".card")?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
    const topElement = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const isClipped = left < clip.left - 1 || right > clip.right + 1 || top < clip.top - 1 || bottom > clip.bottom + 1;
    return isClipped || (bottom > top && !(part.closest("button") ?? part).contains(topElement));
  };
  const { scrollWidth, scrollHeight } = document.documentElement;
  return [
    ...[...parts].filter(isHidden).map((part) => part.outerHTML),
    ...(scrollWidth > innerWidth || scrollHeight > innerHeight ? ["the page scrolls"] : []),
  ];
}"""
_FIND_BROKEN_WORDS_SCRIPT = """() => {
  const brokenWords = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".visually-hidden, .speech_only")) continue;
    for (const { 0: word, index } of node.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) brokenWords.push(word);
    }
  }
  return brokenWords;
}"""
_READ_POSITIONS_SCRIPT = """() => [...document.querySelectorAll("#game :is(.line, .socket, #undo, #hint, #rolls)")].map(
  (element) => [element.getBoundingClientRect().x, element.getBoundingClientRect().y].map(Math.round))"""


def find_hidden_parts(page, scope="#game"):
    """Return the parts of the play screen in `scope` that are covered, or that need scrolling."""
    return page.evaluate(FIND_HIDDEN_PARTS_SCRIPT, scope)


def find_broken_words(page):
    """Return the displayed words that span two lines."""
    return page.evaluate(_FIND_BROKEN_WORDS_SCRIPT)


def read_control_positions(page):
    return page.evaluate(_READ_POSITIONS_SCRIPT)


def resize_viewport(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def set_default_font_size(page, percent):
    """Change the browser's own font size setting, which media queries in `em` follow."""
    font_sizes = {"standard": 16 * percent // 100}
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": font_sizes})
