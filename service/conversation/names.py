"""Other players' names, as someone types them back to us."""

from templates import gsm


def as_typed(name: str) -> str:
    """A name as it can be typed by someone who has only seen it in a text."""
    return " ".join(gsm.transliterate(name).casefold().split()).strip(" .!?,;")
