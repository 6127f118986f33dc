"""What can be made out in a story by rule: its best line, the names in it, and who may have died."""

import re

from engine.cast import Member

LONGEST_LINE = 130
WORTH_QUOTING = 4

_TITLE_STOP = r"\b(?:Mrs?|Ms|Mx|Dr|St)\."
_SENTENCE = re.compile(rf"""(?:{_TITLE_STOP}|[^\n.!?。！？]|[.!?](?=\w))++[.!?。！？]*+["'”’)]*+""")
# Chinese, Japanese and Thai have no spaces, so a few characters stand for a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2}|[\u0e00-\u0e7f]{5}|[^\W\d_]{3,}")
_PLAIN_WORDS = """
    the and but for not was were are has had have did does don didn wasn isn can could couldn would should will won
    you your she her him his its our they them their this that these those there here then than when what which who
    why how with from into onto out off over about after before again all any some more most much many very really
    just only also too bit lot got get went going gone came come made make took take put said say saw see felt feel
    think thought know knew like want wanted been being one two day days today yesterday tomorrow tonight morning
    afternoon evening night week time work home bed thing things stuff nothing something anything usual usually same
    fine okay good bad nice great alright normal boring tired busy long quiet pretty quite happened lunch dinner
    breakfast ate slept sleep watched early late back now still well because maybe guess honestly basically actually
    """
_PLAIN = frozenset(_PLAIN_WORDS.split())
_STRIKING = re.compile(
    r"\b(?:nobody|no one|never|twice|wrong|someone|somebody|nearly|swear|remember\w*|forg[eo]t\w*|promis\w+|dream\w*"
    r"|strange\w*|empty|cold|warm|wet|dark|door|voice|shadow|smell\w*|knock\w*|whisper\w*|without|instead|own)\b",
    re.IGNORECASE,
)
_LEANS_ON_THE_LAST = re.compile(r"(?:it|that|this|he|she|they|but|and|so|then|which|also|anyway)\b", re.IGNORECASE)
_NOT_TO_QUOTE = re.compile(
    # Addresses, talk of the game itself, and a hurt that no game should hand back to anyone.
    r"://|www\.|@|\b(?:cards?|joker|prompt|auto|undo)\b|\b(?:10|[2-9JQK])[SDHC]\b"
    r"|suicid|self.?harm|overdos|\brap(?:e|ed|ist)\b|\babus(?:e|ed|ive)\b|miscarr"
    r"|\b(?:kill|hurt|cut|harm)\w* myself|\b(?:want|wanted|wish)\w* (?:to die|i was dead|i were dead)|\bend it all",
    re.IGNORECASE,
)

_CAPITAL_WORD = "[A-ZÀ-Þ][a-zß-ž]{1,18}+"
_SURNAME = rf"[ -](?!{_TITLE_STOP}|Mrs? ){_CAPITAL_WORD}"
_CAPITALISED = re.compile(rf"(?<![\w'’-])(?:{_TITLE_STOP} )?{_CAPITAL_WORD}(?:{_SURNAME})?\b")
_OTHER_CAPITALS = """
    monday tuesday wednesday thursday friday saturday sunday january february march july august september october
    november december christmas easter ramadan god english french spanish german chinese google netflix youtube zoom
    facebook instagram amazon uber it he we my no in on at so if as an oh ok someone somebody nobody everyone
    everybody people later even last told asked called rang met found heard
    """
_NOT_NAMES = _PLAIN | frozenset(_OTHER_CAPITALS.split())
_ENDS_A_PLACE = re.compile(r" (?:Street|Road|Avenue|Steps|Square|Bridge|Station|Market|Terrace|Quay|School|Hospital)$")
_TITLES = frozenset(("mr", "mrs", "ms", "mx", "miss", "dr", "aunt", "auntie", "uncle"))
_BEFORE_A_PLACE = re.compile(
    r"\b(?:in|at|on|the|a|an|near|into|(?:went|go|going|drove|walked|bus|train) to) $", re.IGNORECASE
)
_AS_PEOPLE_DO = re.compile(
    r" (?:and I|sa(?:id|ys)|asked|asks|told|called|rang|phoned|texted|wrote|laughed|smiled|waved|brought|gave|lent"
    r"|thinks|wants|knocked|hung up|came (?:round|over|by)|swears|died|made me)\b"
)

_IS_GONE = (
    r"(?:, [^,.]{1,40},)?(?: (?:has|had|is|was|are|were|went|been|just|still|now|found|finally)){0,3}"
    r" (?:died|passed away|murdered|vanished|disappeared|dead(?! (?:tired|right|wrong|set|serious|on|to))"
    r"|killed(?= (?:in|by|on|last)\b|[.,!]|$)|stolen(?! (?:my|the|a)\b)"
    r"|missing(?= (?:since|for|from)|[.,!]|$)|gone(?=[.,!]|$))\b"
    r"|['’]s (?:funeral|wake|grave|death|ashes)\b"
)


def sentences(story: str) -> list[str]:
    return [found for match in _SENTENCE.finditer(story) if (found := match[0].strip())]


def worth(sentence: str) -> int:
    """How well a sentence would bear being quoted alone, days later. Particular things count, and filler does not."""
    if len(sentence) > LONGEST_LINE or sentence.isupper() or _NOT_TO_QUOTE.search(sentence):
        return 0
    particular = {word for word in _WORD.findall(sentence.lower()) if word not in _PLAIN}
    if len(particular) < 2:
        return len(particular)
    striking = min(2, len(_STRIKING.findall(sentence)))
    return min(6, len(particular)) + 2 * striking - 3 * bool(_LEANS_ON_THE_LAST.match(sentence))


def best_line(story: str) -> tuple[int, str]:
    """The worthiest sentence, after its worth. Of equals, the first."""
    rated = ((worth(sentence), sentence) for sentence in sentences(story))
    return max(rated, key=lambda pair: pair[0], default=(0, ""))


def names(story: str, known: frozenset[str]) -> list[str]:
    """What look like people's names. A capital that opens a sentence proves nothing, unless the name is `known`."""
    found = []
    for sentence in sentences(story):
        for match in _CAPITALISED.finditer(sentence):
            words = match[0].split()
            is_first = not sentence[: match.start()].strip("\"'“‘( ") or sentence[match.start() - 1] in '"“'
            if words[0].lower() in _NOT_NAMES:
                words = words[1:]
                is_first = False
            name = " ".join(words)
            if not words or words[-1].lower() in _NOT_NAMES or name.lower() in _TITLES or _ENDS_A_PLACE.search(name):
                continue
            if is_first:
                is_titled = words[0].lower().rstrip(".") in _TITLES
                is_name = is_titled or name in known or bool(_AS_PEOPLE_DO.match(sentence, match.end()))
            else:
                is_name = not _BEFORE_A_PLACE.search(sentence[max(0, match.start() - 12) : match.start()])
            if is_name:
                found.append(name)
    return list(dict.fromkeys(found))


def reads_as_gone(story: str, member: Member) -> bool:
    """Whether the story says, in so many words, that they have died or vanished."""
    name = re.sub(r"^(?:the|an?|my|our) ", "", member.name, flags=re.IGNORECASE)
    if member.kind == "ability" or name.casefold() not in story.casefold():
        return False
    name = re.escape(name)
    return bool(re.search(rf"\b{name}(?:{_IS_GONE})|\bburied {name}\b(?!['’])", story, re.IGNORECASE | re.MULTILINE))
