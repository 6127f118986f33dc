"""Tapbacks, which reach us as text: `Liked “Day 1, Mara…”`.

Their wording differs by phone and language, so they are known by shape: a few words around a quotation of one of our
own texts, from its start.
"""

import re
from collections.abc import Iterator

from anyascii import anyascii

from service.channels.base import Records

LATEST = 30
"""How many of our texts back a reaction is recognised."""
LABEL = 60
"""The most characters that a phone puts around the quotation."""
ENOUGH = 20
"""Letters and digits that identify a text when the phone has cut it short without saying so."""

_QUOTE = re.compile(r"""["“”„«»「」『』‘’‚']""")
_LABEL = re.compile(r"[^\d\n,;?!]+")
# Any language may be a phone's, but these words are a storyteller's.
_PROSE = re.compile(r"\b(I|(?i:s?he|they|we|you|it|my|the|and|but|said|says|asked|asks|read|reads|wrote))\b")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", anyascii(text)).lower()


def _quotations(text: str) -> Iterator[str]:
    """Each way to read the text as a label and a quotation. A label may hold quotation marks of its own."""
    opens = [mark.start() for mark in _QUOTE.finditer(text, 0, LABEL)][:5]
    closes = [mark.start() for mark in _QUOTE.finditer(text, max(0, len(text) - LABEL))][-5:]
    for start in opens:
        for end in closes:
            if start < end and _is_label(text[:start], text[end + 1 :]):
                yield text[start + 1 : end]


def _is_label(before: str, after: str) -> bool:
    label = f"{before} {after}".strip()
    goes_on = after.lstrip(' .:-"')[:1].isupper() or _QUOTE.match(after[-1:])
    return len(label) <= LABEL and not goes_on and bool(_LABEL.fullmatch(label)) and not _PROSE.search(label)


def is_reaction(text: str, sender: str, records: Records) -> bool:
    quotations = list(_quotations(text.strip()))
    if not quotations:
        return False
    from templates import layout  # Every command loads the channels, and this brings all the layouts.

    ours = [_letters(layout.text(sent.letter)) for sent in records.latest(sender, LATEST)]
    for quotation in quotations:
        quoted = _letters(quotation).removeprefix("sentfromyourtwiliotrialaccount")
        cut = len(quoted) >= ENOUGH or anyascii(quotation).rstrip().endswith("...")
        if quoted and any(whole.startswith(quoted) if cut else whole == quoted for whole in ours):
            return True
    return False
