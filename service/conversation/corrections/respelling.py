"""Which word or name a player wants changed. The old one must be in the diary."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from engine.cast import Cast, Member
from engine.chat import without_filler
from engine.introducing import LONGEST_NAME
from service.conversation import phrases
from service.conversation.corrections import orders

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_BEFORE_A_SENTENCE = re.compile(r"(?:^|[.!?\n])[\s\"“]*\Z")
_SIGNS = "$£€#"
_MOST_WORDS = 4
_ALIKE = 0.5
_CLOSE = 0.66
_VERY_CLOSE = 0.75
_CLEAR_LEAD = 0.1


@dataclass(frozen=True, slots=True)
class Respelling:
    old: str
    new: str
    member: Member | None = None
    """The one of the cast whose name has the old words."""
    needs_a_capital: bool = False
    """`Will` is the name, and `will` is not."""
    is_ordered: bool = False
    """It was asked for outright, as `change X to Y`."""

    @property
    def is_a_slip(self) -> bool:
        """Whether the old word is likely to be wrong wherever it stands."""
        return _likeness(self.old, self.new) >= _CLOSE and not self.is_an_everyday_word

    @property
    def is_an_everyday_word(self) -> bool:
        """Such a word may well be right in one place and wrong in another."""
        is_known = self.old.lower() in phrases.common_words() and not self.needs_a_capital
        is_a_figure = not any(map(str.isalpha, self.old))
        return is_known or is_a_figure or _is_common(self.old) or _is("weekdays", self.old)

    def places(self, text: str) -> list[str]:
        return [word for word in whole_words(self.old).findall(text) if self._is_meant(word)]

    def applied(self, text: str) -> str:
        def changed(found: re.Match[str]) -> str:
            # For `$120 not 210`, where the page has `$210`.
            sign = text[found.start() - 1 : found.start()]
            new = self.new.removeprefix(sign) if sign in _SIGNS else self.new
            # For `12 hrs not 11`, where the page has `11 hrs`.
            start, _, last = new.rpartition(" ")
            if (
                start
                and last.lower() not in self.old.lower().split()
                and whole_words(last).match(text, found.end() + 1)
            ):
                new = start
            if not self._is_meant(found[0]):
                return found[0]
            # For `change Amira to a pupil`.
            is_no_name = self.is_ordered and self.old[0].isupper() and new.split()[0] in phrases.common_words()
            return new if is_no_name and not opens_a_sentence(found) else _cased(new, found[0])

        return whole_words(self.old).sub(changed, text)

    def _is_meant(self, word: str) -> bool:
        return word[0].isupper() or not self.needs_a_capital


def whole_words(words: str) -> re.Pattern[str]:
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    return re.compile(rf"(?<![\w'’/@]){pattern}(?!\w|['’]t)", re.IGNORECASE)


def opens_a_sentence(found: re.Match[str]) -> bool:
    return bool(_BEFORE_A_SENTENCE.search(found.string, 0, found.start()))


def _cased(new: str, old: str) -> str:
    if old.isupper() and len(old) > 2:
        return new.upper()
    return new[0].upper() + new[1:] if old.istitle() else new


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


def _is(key: str, words: str) -> bool:
    return bool(phrases.whole("corrections", key).fullmatch(phrases.words(words)))


def _is_common(words: str) -> bool:
    return all(_is("common", word) for word in phrases.words(words).split())


def _has(key: str, words: str) -> bool:
    return bool(phrases.somewhere("corrections", key).search(phrases.words(words)))


def find(request: str, texts: Sequence[str], cast: Cast) -> Respelling | None:
    """`texts` are recent messages, the likeliest first."""
    if not (found := _ordered(request, texts, cast) or _find(request, texts, cast)):
        return None
    has_capitals = any(word[0].isupper() for word in found.places("\n".join(texts)))
    if found.member.name.istitle() if found.member else found.old.istitle() and found.new.istitle():
        return replace(found, needs_a_capital=has_capitals or found.old.lower() in phrases.common_words())
    return replace(found, needs_a_capital=found.is_ordered and found.old.istitle() and has_capitals)


def sought(request: str) -> str:
    """The old words, if a request leaves no doubt of them even without the diary."""
    if ordered := orders.read(request):
        return ordered[0].old
    for found in _matches("pairs", _tidied(request)):
        old, new = ("".join(_readings(found, side)[-1:]) for side in ("old", "new"))
        is_a_pair = _likeness(old, new) >= _CLOSE or all(one.istitle() or one[:1].isdigit() for one in (old, new))
        if is_a_pair and not (_is_common(old) or _is_common(new)):
            return old
    return ""


def speaks_of_writing(request: str) -> bool:
    """`It was Karen, not Carol` may be story, where `I wrote Carol for Karen` is not."""
    return "*" in request or _has("writing", request)


def _ordered(request: str, texts: Sequence[str], cast: Cast) -> Respelling | None:
    """The new words may be anything, if the old ones stand in the diary just as they were given."""
    everything = "\n".join([*texts, *(member.name for member in cast)])
    for order in orders.read(request):
        old = order.old
        new = _unshouted(order.new)
        # `Change her to Maggie` is about a name, and `change her to him` about a word.
        is_a_pointer = _is_common(old) and not _is_common(new) and f'"{old}"' not in _tidied(request)
        if is_a_pointer or not (place := whole_words(old).search(everything)):
            continue
        # `Change dog to a stag` must not leave `a a stag`, nor `change the dog to stag` lose its `the`.
        if _is("determiners", "".join(everything[: place.start()].split()[-1:])):
            new = _without_determiner(new)
        elif new.islower() and len(new.split()) < len(old.split()) == 2 and not _is_common(new):
            old = _without_determiner(old)
        return Respelling(old, new, _renamed(request, cast, old, new), is_ordered=True)
    return None


def _renamed(request: str, cast: Cast, old: str, new: str) -> Member | None:
    """`It was Dave not Carol` is about who was there, and Carol keeps her name."""
    is_a_name = _likeness(old, new) >= _ALIKE or old.casefold().startswith(new.casefold()) or _has("naming", request)
    return _named(cast, old, new) if is_a_name else None


def _tidied(request: str) -> str:
    request = ". ".join(" ".join(line.split()).rstrip(".") for line in without_filler(request).splitlines())
    return request.translate(orders.STRAIGHT_QUOTES)


def _find(request: str, texts: Sequence[str], cast: Cast) -> Respelling | None:
    request = _tidied(request)
    for old, new in _pairs(request, [*texts, *(member.name for member in cast)]):
        found = Respelling(old, new, _renamed(request, cast, old, new))
        places = next(filter(None, map(whole_words(old).findall, texts)), [])
        if found.member or len(places) == 1 or (places and not _is_common(old)):
            return found
    if _has("own name", request):
        return None
    lone = (_from_new_word(new, request, texts, cast) for new in _new_words(request))
    return next(filter(None, lone), None)


def _matches(key: str, request: str) -> Iterator[re.Match[str]]:
    for pattern in phrases.each("corrections", key):
        yield from pattern.finditer(request)


def _pairs(request: str, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    for found in _matches("pairs", request):
        olds = [old for old in _readings(found, "old") if any(whole_words(old).search(text) for text in texts)]
        news = _readings(found, "new")
        if not (olds and news) or (_is("no words", news[0]) and '"' not in found["new"]):
            continue
        old = olds[0]
        new = max(news, key=lambda one: _likeness(old, one))
        if _likeness(old, new) < _ALIKE:
            new = news[0]
        if _is("determiners", new.split()[0]) != _is("determiners", old.split()[0]):
            old = _without_determiner(old)
            new = _without_determiner(new)
        is_vague = (_is_common(old) or _is_common(new)) and _likeness(old, new) < _ALIKE
        if not is_vague and old.casefold() != new.casefold() and len(new.split()) <= len(old.split()) + 1:
            opens = request.startswith(new) and found["old"].islower()
            yield old, new.lower() if opens else _unshouted(new)


def _without_determiner(words: str) -> str:
    first, _, rest = words.partition(" ")
    return rest if rest and _is("determiners", first) else words


def _unshouted(word: str) -> str:
    return word.lower() if word.isupper() and len(word) > 3 else word


def _readings(found: re.Match[str], group: str) -> list[str]:
    """What one side of a pair may be, the longest first. Each reaches the words that join the two sides."""
    typed = found[group].strip()
    if quoted := re.fullmatch(r"[^\"]*\"(\w[^\"]*)\".*|'(\w.*)'", typed):
        return [quoted[1] or quoted[2]]
    if found.start(group) == min(found.start("old"), found.start("new")):
        words = phrases.whole("corrections", "lead").sub("", typed).split()[-_MOST_WORDS:]
        runs = [words[at:] for at in range(len(words))]
    else:
        words = phrases.whole("corrections", "trail").sub("", typed).split()[:_MOST_WORDS]
        runs = [words[:at] for at in range(len(words), 0, -1)]
    return [run for run in (" ".join(run).strip("'\"*") for run in runs) if _WORD.search(run)]


def _new_words(request: str) -> Iterator[str]:
    for found in _matches("new words", request):
        new = phrases.whole("corrections", "trail").sub("", found["new"]).strip(" '\"*")
        if _WORD.search(new) and len(new.split()) <= 2:
            yield _unshouted(new)


def _named(cast: Cast, old: str, new: str) -> Member | None:
    """The only one of the cast who is called `old`, if nobody is called `new`."""
    named = [
        member
        for member in cast
        if not member.lost
        and (whole_words(old).search if member.kind == "person" else whole_words(old).fullmatch)(member.name)
    ]
    named = [member for member in named if member.name.casefold() == old.casefold()] or named
    if len(named) != 1:
        return None
    name = Respelling(old, new).applied(named[0].name).casefold()
    is_taken = any(other.name.casefold() == name for other in cast if other is not named[0])
    return None if is_taken or len(name) > LONGEST_NAME else named[0]


def _from_new_word(new: str, request: str, texts: Sequence[str], cast: Cast) -> Respelling | None:
    """A name in the cast that has words to spare, or else the word that was most plainly meant for this one."""
    is_a_name = _has("naming", request) and not _is_common(new)
    member = _named(cast, new, new) if is_a_name else None
    if member and member.name != new and (member.name.casefold().startswith(new.casefold()) or _has("only", request)):
        return Respelling(member.name, new, member)
    old = _nearest(new, texts[0]) if texts else ""
    if not old and is_a_name:
        old = _nearest(new, " ".join(member.name for member in cast))
    return Respelling(old, new, _named(cast, old, new)) if old else None


def _nearest(new: str, text: str) -> str:
    if whole_words(new).search(text):
        return ""
    words = {word.casefold(): word for word in _WORD.findall(re.sub(r"['’]s\b", "", text))}.values()
    weekdays = [word for word in words if _is("weekdays", word) and _is("weekdays", new)]
    ranked = sorted(
        ((_likeness(word, new), word) for word in words if _could_be(word, new) or word in weekdays), reverse=True
    )
    is_clear = len(ranked) == 1 or (ranked and ranked[0][0] - ranked[1][0] >= _CLEAR_LEAD)
    return ranked[0][1] if is_clear else ""


def _could_be(word: str, new: str) -> bool:
    """Names are misspelt more wildly than other words, and the commonest words hardly at all."""
    if word[0].casefold() != new[0].casefold() or _is("common", word):
        return _likeness(word, new) > _VERY_CLOSE
    shared_letters = SequenceMatcher(None, word.casefold(), new.casefold()).quick_ratio()
    is_that_name = new.istitle() and shared_letters > (_ALIKE if word.istitle() else _VERY_CLOSE)
    return (is_that_name and not _is("weekdays", word)) or _likeness(word, new) >= _CLOSE
