"""The SMS alphabet. One character outside it makes a whole text cost more than twice as much."""

import re
import unicodedata
from math import ceil

from anyascii import anyascii

_BASIC = "A-Za-z0-9 \n\r!\"#$%&'()*+,\\-./:;<=>?@_¡£¤¥§¿ÄÅÆÇÉÑÖØÜßàäåæèéìñòöøùüΓΔΘΛΞΠΣΦΨΩ"
_ESCAPED = r"\f\[\\\]^{|}~€"
_DOUBLE = re.compile(f"[{_ESCAPED}]")
_FOREIGN = re.compile(f"[^{_BASIC}{_ESCAPED}]+")
_PLAIN = bytes(code for code in range(128) if not (_FOREIGN.match(chr(code)) or _DOUBLE.match(chr(code))))
_EMOJI = "\N{OBJECT REPLACEMENT CHARACTER}"
_BESIDE_WORDS = re.compile(rf"^(?:{_EMOJI} *)+|(?: ?{_EMOJI})++(?!\w)", re.MULTILINE)
_BETWEEN_WORDS = re.compile(rf"(?: ?{_EMOJI})+")

TWO_SEGMENTS = 2 * 153


def _is_plain(text: str) -> bool:
    """Whether each character is ASCII and one unit. Nearly every text is, and this is far quicker than a search."""
    return text.isascii() and not text.encode().translate(None, _PLAIN)


def transliterate(text: str) -> str:
    if _is_plain(text) or not _FOREIGN.search(text):
        return text
    text = unicodedata.normalize("NFC", text)
    nearest = _FOREIGN.sub(lambda run: "".join(map(_nearest, run[0])), text)
    if _EMOJI in nearest:
        # Where there is nothing else, their names are better than nothing.
        without = _BETWEEN_WORDS.sub(" ", _BESIDE_WORDS.sub("", nearest))
        nearest = without if without.strip() else anyascii(text)
    return _FOREIGN.sub(lambda run: "'" if "`" in run[0] else " ", nearest)


def _nearest(character: str) -> str:
    """anyascii spells an emoji as a code, such as :sob:."""
    spelt = anyascii(character)
    is_emoji = len(spelt) > 2 and spelt[0] == spelt[-1] == ":" and character not in "♠♦♥♣"
    return _EMOJI if is_emoji else spelt


def survives(text: str) -> bool:
    """Whether transliteration changes no more than its punctuation and spaces."""
    if _is_plain(text):
        return True
    changed = "".join(_FOREIGN.findall(unicodedata.normalize("NFC", text)))
    return all(unicodedata.category(character)[0] in "PZ" for character in changed)


def units(text: str) -> int:
    """The length of a text that is all in the alphabet."""
    return len(text) + len(_DOUBLE.findall(text))


def segments(text: str) -> int:
    if _is_plain(text) or not (_FOREIGN.search(text) or _DOUBLE.search(text)):
        return 1 if len(text) <= 160 else ceil(len(text) / 153)
    if _FOREIGN.search(text):
        return _parts([1 + (character > "\uffff") for character in text], alone=70, in_parts=67)
    return _parts([1 + bool(_DOUBLE.match(character)) for character in text], alone=160, in_parts=153)


def _parts(widths: list[int], *, alone: int, in_parts: int) -> int:
    """A character of two units is never split between segments."""
    if sum(widths) <= alone:
        return 1
    count = 1
    used = 0
    for width in widths:
        if used + width > in_parts:
            count += 1
            used = 0
        used += width
    return count
