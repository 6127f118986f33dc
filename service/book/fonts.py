"""The fonts that the PDF prefers, and what to say and print where no font has a character."""

import unicodedata
from collections.abc import Iterable

from fontTools.unicodedata import script, script_name

EMOJI_FONT = "Noto Color Emoji"
CJK_FONT = "Noto Serif CJK"
CJK_SCRIPTS = {"Hani", "Hira", "Kana", "Hang", "Bopo"}
NO_SCRIPT = {"Zyyy", "Zinh", "Zzzz"}


def families(text: str) -> list[str]:
    """In order of preference. Typst skips those that are not installed, and goes on to every one that is."""
    scripts = set(map(script, set(text)))
    # The same Han character is drawn differently in each country.
    region = "JP" if scripts & {"Hira", "Kana"} else "KR" if "Hang" in scripts else "SC"
    others = sorted(script_name(code) for code in scripts - NO_SCRIPT - CJK_SCRIPTS)
    return [
        "Libertinus Serif",
        "Noto Serif",
        "Noto Naskh Arabic",
        *(f"Noto {style} {name}" for name in others for style in ("Serif", "Sans")),
        EMOJI_FONT,
        f"{CJK_FONT} {region}",
    ]


def needs(missing: Iterable[str]) -> list[str]:
    """Such as "Noto Serif CJK for Han, Hiragana"."""
    fonts: dict[str, dict[str, None]] = {}
    for character in sorted(missing):
        font, what = _need(character)
        fonts.setdefault(font, {})[what] = None
    return [f"{font} for {', '.join(list(what)[:8])}{' and more' * (len(what) > 8)}" for font, what in fonts.items()]


def stand_in(character: str) -> str:
    name = unicodedata.name(character, "") if _is_emoji(character) else ""
    return f"[{name.lower() or _code_point(character)}]"


def _need(character: str) -> tuple[str, str]:
    code = script(character)
    if code in CJK_SCRIPTS:
        return CJK_FONT, script_name(code)
    if code not in NO_SCRIPT:
        return f"Noto Sans {script_name(code)}", script_name(code)
    if _is_emoji(character):
        return EMOJI_FONT, "emoji"
    if unicodedata.east_asian_width(character) in ("W", "F", "H") and code != "Zzzz":
        return CJK_FONT, "punctuation"
    return "a font such as Unifont", _code_point(character)


def _is_emoji(character: str) -> bool:
    return "\U0001f000" <= character <= "\U0001faff" or "\u2600" <= character <= "\u27bf" or character == "\u20e3"


def _code_point(character: str) -> str:
    return f"U+{ord(character):04X}"
