"""Finding a name among the other words that people put round it."""

import re
from collections.abc import Sequence

from engine.chat import FILLER, HEMMING, NOT_A_TITLE
from service.conversation import phrases, recognise

_LONGEST = 600
_MOST_WORDS = 4
_DECORATION = re.compile(r"(?:[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]\u200d?)+|(?<!\S)[:;]-?[()DP](?!\S)|[\"“”*]")
_CLAUSE_END = re.compile(rf"[,;:!?()\n]|\.\.+| [–—-] |(?<!\b\w){NOT_A_TITLE}(?<!St)\.(?!\S)")
_TITLED = re.compile(r"[A-Z]\.?|(?:Dr|Mrs?|Ms|St)\.|[A-Z][a-z'’-]+")
_OPENER = re.compile(
    r"Just|Ok(?:ay)?|Its|It['’]s|I['’]?m?|Hi|Hey|Hello|U[mh]+|Well|Maybe|Use|Yes|Yeah|Call|Lol|Thanks|Name"
)
_PADDING = re.compile(rf"^(?:(?:{HEMMING}|just|ah)(?: |$))+|(?: (?:{FILLER}|ig|x+))+$", re.IGNORECASE)


def name_in(text: str) -> str | None:
    """None if nothing in it looks like a name."""
    typed = text.split()
    # Marks may be part of a name, as in `Dr: Zoë` or `<b>Ada</b>`, and so may small words, as in `My Linh`.
    is_titled = len(typed) > 1 and all(map(_TITLED.fullmatch, typed)) and not _OPENER.fullmatch(typed[0])
    if len(typed) <= _MOST_WORDS and "\n" not in text and (is_titled or all(map(_is_a_names_own, typed))):
        return _written(typed)
    clauses = [
        words for clause in _CLAUSE_END.split(_DECORATION.sub(" ", text[:_LONGEST])) if (words := _words(clause))
    ]
    if len(clauses) == 1 and len(clauses[0]) <= _MOST_WORDS and not any(map(_is_small, clauses[0])):
        return _written(clauses[0])
    introduced = [name for clause in clauses for name in _introduced(clause)]
    alone = [clause for clause in clauses if len(clause) <= _MOST_WORDS and _run(clause, 0) == clause]
    # Sentences also begin with a capital, but a name that is typed alone is seldom one of several.
    alone = [clause for clause in alone if not _is_common(clause[0])] or alone
    runs = [
        run
        for clause in clauses
        for at in range(len(clause))
        if _starts_a_name(clause, at) and (run := _run(clause, at))
    ]
    is_corrected = phrases.somewhere("name", "corrections").search(phrases.words(text))
    if introduced and not (is_corrected and alone):
        # `Dennis will do, I have been called worse`
        likeliest = [name for name in introduced if _looks_like_a_name(name[0])] or introduced
        return _written(likeliest[-1])
    if alone:
        return _written(alone[-1 if is_corrected or not _is_plainly_a_name(alone[0]) else 0])
    is_brief = sum(map(len, clauses)) <= 2 * _MOST_WORDS
    return _written(runs[0]) if len(runs) == 1 and is_brief else None


def _is_a_names_own(word: str) -> bool:
    is_decorated = _DECORATION.fullmatch(word) or word.endswith((",", ".", "!", "?"))
    return not (is_decorated or (word[0].isalpha() and _is_small(word)) or _PADDING.fullmatch(word))


def _words(clause: str) -> list[str]:
    return _PADDING.sub("", " ".join(clause.split())).split()


def _is_small(word: str) -> bool:
    return bool(phrases.whole("name", "small words").fullmatch(phrases.words(word)))


def _is_common(word: str) -> bool:
    return _is_small(word) or phrases.words(word) in phrases.common_words()


def _is_plainly_a_name(words: Sequence[str]) -> bool:
    return not phrases.whole("name", "greetings").fullmatch(phrases.words(" ".join(words)))


def _looks_like_a_name(word: str) -> bool:
    return not _is_small(word) and (word[0].isupper() or not _is_common(word))


def _starts_a_name(clause: Sequence[str], at: int) -> bool:
    if at and _looks_like_a_name(clause[at - 1]) and (at > 1 or not _is_common(clause[0])):
        return False
    return _looks_like_a_name(clause[at]) and (at > 0 or not _is_common(clause[0]))


def _run(clause: Sequence[str], at: int) -> list[str]:
    """The words from here on that look like a name's."""
    run: list[str] = []
    for word in clause[at : at + _MOST_WORDS]:
        if not _looks_like_a_name(word) or (run and run[0][0].isupper() and word.islower()):
            break
        run.append(word)
    return run


def _introduced(clause: Sequence[str]) -> list[list[str]]:
    """What follows `call me` is a name, even if it is a common word. What follows `I'm` must look like one."""
    found = []
    for at in range(1, len(clause)):
        before = phrases.words(" ".join(clause[max(0, at - _MOST_WORDS) : at]))
        if phrases.somewhere("name", "sure").search(before) and not _is_small(clause[at]):
            found.append(
                [clause[at], *_run(clause, at + 1)][:_MOST_WORDS] if not _run(clause, at) else _run(clause, at)
            )
        elif phrases.somewhere("name", "likely").search(before) and (run := _run(clause, at)):
            found.append(run)
        elif phrases.whole("name", "after").match(phrases.words(" ".join(clause[at:]))):
            start = next((start for start in range(at) if len(_run(clause, start)) == at - start), at)
            found += [list(clause[start:at])] if start < at else []
    return found


def _written(words: Sequence[str]) -> str | None:
    name = " ".join(words)
    if recognise.is_agreement(name):
        return None
    return name.title() if name.islower() and len(words) == 1 and "'" not in name else name
