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

// Words that are worth a button whenever a message offers them.
const OFFERS = /\b(?:ACCEPT|REFUSE|RESUME|START|NEW|PASS|AWAKEN)\b/g;

/**
 * `diary` is the newest in the player's export, `last` the text last sent to them, and `invitation` a "JOIN code"
 * that another player in the room has just been given. The first suggestion is the one to take.
 */
export function advise({ diary, last, invitation, name }) {
  const advice = diary?.pages.length ? play(diary) : setUp(last, name);
  const offers = diary ? (last?.match(OFFERS) ?? []) : [];
  const suggestions = [...(invitation && diary ? [invitation] : []), ...offers, ...advice.suggestions];
  return { hand: [], ...advice, suggestions: [...new Set(suggestions)] };
}

function setUp(last, name) {
  if (!last || /\bJOIN\b/.test(last)) return { hint: "Send JOIN to begin a diary.", suggestions: ["JOIN"] };
  if (/\bOK\b/.test(last)) return { hint: "Any time will do: here, you move the clock.", suggestions: ["OK"] };
  if (/\bAUTO\b/.test(last)) return { hint: "Answer, or let AUTO choose for you.", suggestions: ["AUTO"] };
  return { hint: "Answer in your own words, or take ours.", suggestions: [name] };
}

function play({ pages, state }) {
  const page = pages.at(-1);
  const story = STORIES[(pages.length - 1) % STORIES.length];
  if (state === "shattered") {
    return page.story
      ? { hint: "This diary has ended. Read it, or begin another.", suggestions: ["DIGEST", "NEW"] }
      : { hint: "Your life has Shattered. Write its final page.", suggestions: ["I opened the door, and it was me."] };
  }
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
