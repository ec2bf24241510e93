// Renders every player's name and total, and the bots' reactions.

import {
  createContainer,
  createElement,
  createHeading,
  createIcon,
  fitHeadings,
  getElement,
  renderList,
} from "./dom.js";

const REACTION_DURATION_MS = 2400;
const MAX_SINGLE_LINE_TAGS = 3;

/** @type {Protocol.BotReaction | null} */
let reaction = null;
/** @type {Protocol.SharedState} */
let sharedState;

/** @param {Protocol.SharedState} newSharedState */
export function renderPlayers(newSharedState) {
  sharedState = newSharedState;
  const { seats, current_seat } = sharedState;
  const list = getElement("players");
  list.hidden = seats.length < 2;
  list.classList.toggle("crowded", seats.length > MAX_SINGLE_LINE_TAGS);
  const taggedSeats = list.hidden ? [] : [...seats].sort((a, b) => a.column_index - b.column_index);
  renderList(list, JSON.stringify([seats, current_seat, reaction]), taggedSeats, (seatState) => {
    const { headings, colour, total, avatar } = seatState;
    const seat = seats.indexOf(seatState);
    const mood = reaction?.seats.includes(seat) ? reaction.mood : "calm";
    const totalElement = createElement("b", "", String(total));
    if (seat === current_seat) totalElement.dataset.testid = "total";
    const tag = createContainer("li", "", [
      avatar ? createIcon(`${avatar}-${mood}`) : "",
      createHeading(headings),
      totalElement,
      reaction?.seats[0] === seat ? createElement("q", "", reaction.remark) : "",
    ]);
    tag.dataset.colour = colour;
    tag.setAttribute("aria-current", String(seat === current_seat));
    return tag;
  });
  fitHeadings(list);
}

/** @param {Protocol.BotReaction} newReaction */
export function showReaction(newReaction) {
  reaction = newReaction;
  renderPlayers(sharedState);
  setTimeout(() => {
    if (reaction === newReaction) reaction = null;
    renderPlayers(sharedState);
  }, REACTION_DURATION_MS);
}
