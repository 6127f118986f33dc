"""A command with nothing but filler round it: `ok pause 2 then, ta`."""

import re
from itertools import combinations

from engine.grammar import Command, Vocabulary
from service.conversation import phrases
from service.conversation.wrapping import unwrapped

_MOST_WORDS = 10
_EXASPERATED = re.compile(
    r"(?i:(?:but )?i (?:just|already) (?:did|said)[ ?!.,]++)(?=[A-Z ]+$)"
    r"|(?i:(?:omg|oops|whoops|argh)(?: no+)?[.,!]+ (?=(?:strike|undo)$))"
)
_FREE_WORDS = re.compile(r"(?<!\d)[:：]|[:：](?!\d)")


def commands(vocabulary: Vocabulary, text: str) -> list[Command]:
    """`hope so` and `just leave` are story, so a word that could be is a command only if it stands out in capitals."""
    text = unwrapped(text)
    if opening := _EXASPERATED.match(text):
        return vocabulary.commands(text[opening.end() :])
    typed = text.split()
    if len(typed) > _MOST_WORDS or "?" in text or "\n" in text:
        return []
    # In `SAY: And again`, what looks like filler belongs to the command.
    if _FREE_WORDS.search(text) or vocabulary.commands(text):
        return []
    words = phrases.words(text)
    bare = phrases.bare(text)
    if not bare or bare == words or phrases.somewhere("follow_ups", "withdrawn").search(words):
        return []
    spans = (" ".join(typed[start:end]) for start, end in combinations(range(len(typed) + 1), 2))
    line = min((span for span in spans if phrases.words(span) == bare), key=len, default="")
    stands_out = line[:3].isupper() and not text.isupper()
    is_agreed = words.startswith("okay ") and phrases.whole("follow_ups", "look up").fullmatch(bare)
    is_plain = phrases.whole("follow_ups", "command").fullmatch(bare)
    return vocabulary.commands(line) if stands_out or is_agreed or is_plain else []
