// What a newcomer might do next, worked out from their diary and the last message that they were sent.

const STORIES = [
  "Found my father's watch in a coat I don't own.",
  "The night bus stopped for someone only the driver saw.",
  "Ada rang to say sorry for a row we haven't had yet.",
  "Paid in cash at last. Every note has the same number.",
  "The stairs to my flat have one more step than they did.",
  "A neighbour thanked me for last night. I never went out.",
  "Slept well for once, and woke with sand in my shoes.",
];

/**
 * `account` is the player's export, or null. `last` is the text last sent to them, and `invitation` an unused
 * "JOIN code" that another player in the room holds. The first suggestion is the one to take.
 */
export function advise({ account, last, invitation, name }) {
  const codes = invitation ? [invitation] : [];
  if (!account) return { hint: "Send JOIN to begin a diary.", suggestions: ["JOIN", ...codes] };
  const { status, question } = account.player;
  if (status === "stopped") return { hint: "Messages are stopped. The diary is kept.", suggestions: ["START"] };
  if (question) return answer(question, name);
  if (status === "paused") return { hint: "The diary is resting.", suggestions: ["RESUME", "DIGEST"] };
  const advice = play(account.diaries.at(-1));
  const replies = last?.includes("ACCEPT or REFUSE") ? ["ACCEPT", "REFUSE"] : [];
  return { ...advice, suggestions: [...replies, ...codes, ...advice.suggestions] };
}

function answer(question, name) {
  if (question === "name") return { hint: "Name your character, or take ours.", suggestions: [name] };
  if (question === "time") return { hint: "Any time will do: here, you move the clock.", suggestions: ["OK"] };
  return { hint: "Answer, or let AUTO choose for you.", suggestions: ["AUTO"] };
}

function play({ rulebook, pages, state }) {
  const page = pages.at(-1);
  const story = STORIES[(pages.length - 1) % STORIES.length];
  if (state === "shattered") {
    return page.story
      ? { hint: "This diary has ended. Read it, or begin another.", suggestions: ["DIGEST", "NEW"] }
      : { hint: "Your life has Shattered. Write its final page.", suggestions: ["I opened the door, and it was me."] };
  }
  if (rulebook === "insomnia") {
    return page.story
      ? { hint: "Press Next day for another night.", suggestions: ["SHEET", "PAGE", "DIGEST"] }
      : { hint: "Pick the card to face, then write.", suggestions: [`${page.cards[0]} ${story}`, "SHEET", "HELP"] };
  }
  if (!page.cards.length) return { hint: "Draw three from your own pack.", suggestions: ["DREW 7H QS 3C"] };
  if (page.positive === null) {
    const [good, bad] = page.cards.filter((card) => card !== "JK");
    return {
      hint: "Pick a good card and a bad one, then write.",
      hand: page.cards,
      suggestions: [`${good} ${bad} ${story}`, "AUTO", "CARDS"],
    };
  }
  if (!page.story) return { hint: "Now write what happened.", suggestions: [story, "UNDO", "SHEET"] };
  return pages.length < STORIES.length
    ? { hint: "That is today's page. Press Next day.", suggestions: ["SHEET", "PAGE", "MEET", "DIGEST"] }
    : { hint: "A week of pages. DIGEST sends it to read.", suggestions: ["DIGEST", "SHEET", "MEET", "HELP"] };
}
