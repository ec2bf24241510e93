// DOM helpers. They update elements in place, which preserves the focus and a screen reader's position.
// Text is never parsed as HTML.

/** @param {string} id must exist in `index.html` */
export const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
export function createElement(tag, className = "", text = "") {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return element;
}

/**
 * Skips the write if `text` is unchanged, because a screen reader announces every write to a live region.
 * @param {Element} element
 * @param {string | number} text
 */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/**
 * Sets `aria-disabled`. Unlike with `disabled`, the button keeps the focus, and a click still gets a rejection reason.
 * @param {Element} button
 * @param {boolean} isAvailable
 */
export function setAvailable(button, isAvailable) {
  button.setAttribute("aria-disabled", String(!isAvailable));
}

/**
 * Renders one child of `parent` for each item. The children are recreated only when `cacheKey` changes.
 * @template Item
 * @template {HTMLElement} Child
 * @param {HTMLElement} parent
 * @param {unknown} cacheKey compared as a string
 * @param {Item[]} items
 * @param {(item: Item, index: number) => Child} createChild
 * @param {(child: Child, item: Item) => void} [updateChild]
 */
export function renderList(parent, cacheKey, items, createChild, updateChild) {
  if (parent.dataset.cacheKey !== String(cacheKey)) {
    parent.dataset.cacheKey = String(cacheKey);
    parent.textContent = "";
    parent.append(...items.map(createChild));
  }
  for (const [index, item] of items.entries()) updateChild?.(/** @type {Child} */ (parent.children[index]), item);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Element | string)[]} children a string becomes a text node
 */
export function createContainer(tag, className, children) {
  const element = createElement(tag, className);
  element.append(...children);
  return element;
}

/**
 * Creates a button if `node` has an action, and otherwise a `role="img"` span with the same label.
 * @param {ControlNode} node
 * @param {PressHandler} onPress
 * @param {string} className
 * @param {(Element | string)[]} children
 */
export function createControl({ id, action, label, role, is_on: isOn }, onPress, className, children) {
  const element = createContainer(action ? "button" : "span", isOn ? `${className} on` : className, children);
  element.setAttribute("aria-label", label);
  if (!action) {
    element.setAttribute("role", "img");
    return element;
  }
  Object.assign(element.dataset, { id, role });
  if (!["button", "line", "step", "key"].includes(role)) element.setAttribute("aria-pressed", String(isOn));
  element.onclick = () => onPress(id);
  return element;
}

/**
 * @param {number} face
 * @param {{colour?: string, group?: number | string}} dataAttributes
 */
export function createDie(face, dataAttributes = {}) {
  const element = createElement("span", "die pictured");
  Object.assign(element.dataset, { face, ...dataAttributes });
  return element;
}

/** @param {Protocol.DieIcon} icon */
export const createDieIcon = ({ face, group, is_scoring }) => createDie(face, { group: is_scoring ? group : "spare" });

/** @param {string} symbolId an id in `figures.svg` */
export function createIcon(symbolId) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `${new URL("figures.svg", import.meta.url)}#${symbolId}`);
  svg.setAttribute("class", "drawing");
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

/** @param {string} pictureName the stem of a file in `models/pictures` */
export const createPicture = (pictureName) =>
  Object.assign(createElement("img", "picture"), {
    src: new URL(`pictures/${pictureName}.jpg`, import.meta.url),
    alt: "",
  });

/** @param {string[]} headings a name and its abbreviations, of which `fitHeadings` displays the longest that fits */
export function createHeading(headings) {
  const element = createElement("span", "", headings[0]);
  element.dataset.headings = JSON.stringify(headings);
  return element;
}

/** @param {ParentNode} container */
export function fitHeadings(container) {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll("[data-headings]"))) {
    for (const heading of JSON.parse(element.dataset.headings ?? "[]")) {
      setText(element, heading);
      if (element.scrollWidth <= element.clientWidth) break;
    }
  }
}

/**
 * @param {HTMLElement} container
 * @param {string} controlId
 */
export function findControl(container, controlId) {
  return [...container.querySelectorAll("button")].find((button) => controlId && button.dataset.id === controlId);
}

/** @type {Map<HTMLElement, string>} the JSON of the content last rendered in each container */
const renderedJson = new Map();

/**
 * Fills `container` if `content` has changed, preserving the focus and the scroll position of a sheet or a card.
 * @param {HTMLElement} container
 * @param {unknown} content
 * @param {() => Element[]} createChildren
 */
export function updateContainer(container, content, createChildren) {
  const json = JSON.stringify(content);
  if (renderedJson.get(container) === json) return;
  renderedJson.set(container, json);
  const focusedId = container.contains(document.activeElement) ? document.activeElement?.getAttribute("data-id") : null;
  const { scrollLeft, scrollTop } = container.querySelector(".sheet, .card") ?? { scrollLeft: 0, scrollTop: 0 };
  container.replaceChildren(createContainer("div", "nodes", createChildren()));
  fitHeadings(container);
  container.querySelector(".sheet, .card")?.scrollTo(scrollLeft, scrollTop);
  findControl(container, focusedId ?? "")?.focus({ preventScroll: true });
}
