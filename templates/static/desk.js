// Shows the service's guide above a draft: the hand, a play's options, and what else could be sent. It knows no rules.

const SUITS = { S: "spades", D: "diamonds", H: "hearts", C: "clubs" };

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const firstWord = (text) => text.split(" ")[0];
const cardsOf = (play) => play.send.replace(/[:\s]+$/, "");

/**
 * `sender(text)` makes the click handler that sends a text, and `write(text)` replaces the draft.
 * `goBack` is given while an older mail is open.
 */
export function showGuide(section, guide, { sender, write, goBack }) {
  const [hint, moves, hand, options, suggestions, outcome, draft] = [
    ".hint", ".moves", ".hand", ".options", ".suggestions", ".outcome", "textarea",
  ].map((selector) => section.querySelector(selector));
  const plays = guide.steps.filter((step) => step.is_play);
  const chosen = new Set();
  let picked = [];

  // Puts words at the start of the draft, in place of those that were last put there.
  function open(words) {
    const rest = draft.value.startsWith(draft.opening) ? draft.value.slice(draft.opening.length) : draft.value;
    draft.opening = words;
    write(words + rest);
  }

  function showChoice() {
    for (const button of hand.children) if (!button.disabled) button.ariaPressed = picked.includes(button.value);
    for (const button of options.querySelectorAll("button")) button.ariaPressed = chosen.has(button.option);
    const play = plays.find((one) => cardsOf(one) === picked.join(" "));
    outcome.textContent = [play, ...chosen].filter(Boolean).map((one) => one.does).join(" · ");
    if (!play) return open("");
    const words = [cardsOf(play), ...[...chosen].map((option) => option.send)].join(" ");
    open(play.send.endsWith(":") || chosen.size ? `${words}: ` : `${words} `);
    draft.focus();
  }

  // A card carries on the play that is being picked if it can, and otherwise begins another.
  function pick(card) {
    const begins = (cards) => plays.some((play) => `${cardsOf(play)} `.startsWith(`${cards.join(" ")} `));
    if (picked.at(-1) === card) picked.pop();
    else picked = begins([...picked, card]) ? [...picked, card] : [card];
    showChoice();
  }

  function choose(group, option) {
    for (const other of group) chosen.delete(other);
    if (option) chosen.add(option);
    showChoice();
  }

  function cardButton(card) {
    const [rank, suit] = [card.slice(0, -1), card.at(-1)];
    const button = element("button", {
      className: "card",
      value: card,
      ariaLabel: card === "JK" ? "Joker" : `${rank} of ${SUITS[suit]}`,
      disabled: !plays.some((play) => cardsOf(play).split(" ").includes(card)),
      onclick: (event) => event.detail > 1 || pick(card),
    });
    Object.assign(button.dataset, card === "JK" ? { rank: card } : { rank, suit });
    if (!button.disabled) button.ariaPressed = false;
    return button;
  }

  // Options that share a first word exclude each other, so they make one menu.
  function optionControl([word, group]) {
    if (group.length > 1) {
      const onchange = (event) => choose(group, group[event.target.selectedIndex - 1]);
      const rows = [`no ${word}`, ...group.map((option) => option.send)].map((text) => new Option(text));
      return element("select", { ariaLabel: word, onchange }, ...rows);
    }
    const [option] = group;
    const onclick = (event) => event.detail > 1 || choose(group, chosen.has(option) ? null : option);
    return element("button", { option, title: option.does, ariaPressed: false, onclick }, option.send);
  }

  // Words that end in a colon or a space are for the player to finish.
  function suggestionButton({ send, does }) {
    const begin = () => {
      open(`${send.trimEnd()} `);
      draft.focus();
    };
    return element("button", { title: does, onclick: /[: ]$/.test(send) ? begin : sender(send) }, send);
  }

  // Redrawing an unchanged guide would drop a choice that is half made.
  const shown = JSON.stringify([section.querySelector(".bar select")?.value, guide]);
  if (moves.shown === shown && draft.value) return;
  moves.shown = shown;
  const hadFocus = moves.contains(document.activeElement);
  if (hint.textContent !== guide.hint) hint.textContent = guide.hint;
  outcome.textContent = "";
  hand.replaceChildren(...guide.hand.map(cardButton));
  options.replaceChildren(...[...Map.groupBy(guide.options, (option) => firstWord(option.send))].map(optionControl));
  suggestions.replaceChildren(...guide.steps.filter((step) => !step.is_play).map(suggestionButton));
  if (goBack) suggestions.append(element("button", { onclick: goBack }, "Open the current mail"));
  suggestions.scrollLeft = 0;
  if (hadFocus) suggestions.querySelector("button")?.focus();
}
