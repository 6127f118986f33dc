"""A player's names for things, as they read in the middle of a question put to that player."""

import re
from functools import lru_cache

_TO_SECOND_PERSON = {"my": "your", "our": "your", "me": "you", "us": "you", "i": "you", "mine": "yours"}
_FIRST_PERSON = re.compile(r"\b(?:[Mm]y|[Oo]ur|me|us|[Ii]|mine)\b(?!['’.-])")
_DETERMINER = re.compile(
    r"(?:the|an?|my|our|your|his|her|their|that|this|those|these|some\w*|what\w*|who\w*|how)\b", re.IGNORECASE
)
_ME_FOR_MY = re.compile(r"^[Mm]e (?!and\b|n\b|in\b|at\b|as\b)(?=[a-z])")
_ARTICLE = re.compile(r"^(?:the|an?|my|our) ", re.IGNORECASE)
_OWNED = re.compile(r"\w['’]s\b|s['’] ")
_VERB = re.compile(
    r"\b(?:am|is|are|was|were|has|have|keeps?|won['’]?t|can['’]?t|do|does|did)(?:n['’]?t)?\b", re.IGNORECASE
)
_RELATIVE = re.compile(r"\b(?:that|who|which|what|whatever|whoever|where)\b", re.IGNORECASE)


def _uncapitalised(name: str) -> str:
    """A phone capitalises whatever follows a colon. `The Ninth Floor` was meant; `The ninth floor` was not."""
    rest = name.partition(" ")[2]
    return name[0].lower() + name[1:] if rest.islower() and name[1:2].islower() else name


@lru_cache(maxsize=4096)
def spoken(kind: str, name: str) -> str:
    """`My glasses` is `your glasses`, and `key` is `the key`. `kind` is one of the cast's, or `dread`."""
    name = _ME_FOR_MY.sub("my ", name)
    verb = _VERB.search(name)
    if kind != "person" and verb and verb.start() and not _RELATIVE.search(name, 0, verb.start()):
        # A whole sentence cannot stand where a name would, except as a quotation.
        return f'"{name}"'
    if _DETERMINER.match(name) and not (kind == "person" and name.istitle() and not _FIRST_PERSON.match(name)):
        name = re.sub(r"^an? ", "the ", name[0].lower() + name[1:])
    elif kind == "person" and name.isalpha() and name.islower():
        name = name.capitalize()
    elif kind == "object" and not _OWNED.search(name):
        name = f"the {_uncapitalised(name)}"
    elif kind == "ability" and name.split()[0].endswith("ing"):
        name = name[0].lower() + name[1:]
    return _FIRST_PERSON.sub(lambda word: _TO_SECOND_PERSON[word[0].lower()], name)


def handed_down(name: str, keeper: str) -> str:
    """What an heir calls the last keeper's object."""
    bare = _ARTICLE.sub("", name)
    is_anothers = _OWNED.search(bare) and not _FIRST_PERSON.match(name)
    return bare if is_anothers else f"{keeper}'s {_uncapitalised(bare)}"
