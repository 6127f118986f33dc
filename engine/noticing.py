"""What can be made out in a story by rule: its best line, the names in it, and who may have died."""

import re
from functools import lru_cache

from engine.cast import Member

LONGEST_LINE = 130
WORTH_QUOTING = 4

_TITLE_STOP = r"\b(?:Mrs?|Ms|Mx|Dr|St)\."
# A run stops at the letters that may begin a title.
_SENTENCE = re.compile(rf"""(?:[^\n.!?。！？MDS]++|{_TITLE_STOP}|[MDS]|[.!?](?=\w))++[.!?。！？]*+["'”’)]*+""")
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
# These three are for a sentence in lower case, which is several times quicker than to ignore case.
_STRIKING = re.compile(
    r"\b(?:nobody|no one|never|twice|wrong|someone|somebody|nearly|swear|remember\w*|forg[eo]t\w*|promis\w+|dream\w*"
    r"|strange\w*|empty|cold|warm|wet|dark|door|voice|shadow|smell\w*|knock\w*|whisper\w*|without|instead|own)\b"
)
_LEANS_ON_THE_LAST = re.compile(r"(?:it|that|this|he|she|they|but|and|so|then|which|also|anyway)\b")
_NOT_TO_QUOTE = re.compile(
    # Addresses, talk of the game itself, and a hurt that no game should hand back to anyone.
    r"://|www\.|@|suicid|self.?harm|overdos|miscarr"
    r"|\b(?:(?:cards?|joker|prompt|auto|undo|(?:10|[2-9jqk])[sdhc]|rap(?:e|ed|ist)|abus(?:e|ed|ive))\b"
    r"|(?:is the (?:good|bad) one|for bad|of (?:hearts|spades|clubs|diamonds))\b"
    r"|(?:kill|hurt|cut|harm)\w* myself|(?:want|wanted|wish)\w* (?:to die|i was dead|i were dead)|end it all)"
)
_MOST_WORTH = 10

_CAPITAL_WORD = "[A-ZÀ-Þ][a-zß-ž]{1,18}+"
_SURNAME = rf"[ -](?!{_TITLE_STOP}|Mrs? ){_CAPITAL_WORD}"
_CAPITALISED = re.compile(rf"(?<![\w'’-])(?:{_TITLE_STOP} )?{_CAPITAL_WORD}(?:{_SURNAME})?\b")
_OTHER_CAPITALS = """
    monday tuesday wednesday thursday friday saturday sunday january february march july august september october
    november december christmas easter ramadan god english french spanish german chinese google netflix youtube zoom
    facebook instagram amazon uber it he we my no in on at so if as an oh ok someone somebody nobody everyone
    everybody people later even last told asked called rang met found heard almost nearly finally eventually
    accidentally never barely already once suddenly apparently literally randomly drunkenly quietly somehow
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

_IS_GONE = re.compile(
    r"(?:, [^,.]{1,40},)?(?:['’]s)?(?: (?:has|had|is|was|are|were|went|been|just|still|now|found|finally)){0,3}"
    r" (?:died|passed away|murdered|vanished|disappeared|dead(?! (?:tired|right|wrong|set|serious|on|to))"
    r"|killed(?= (?:in|by|on|last)\b|[.,!]|$)|stolen(?! (?:my|the|a)\b)"
    r"|missing(?= (?:since|for|from)|[.,!]|$)|gone(?=[.,!]|$))\b"
    r"|['’]s (?:funeral|wake|grave|death|ashes)\b",
    re.MULTILINE,
)
_BURIED = re.compile(r"(?<=\bburied )")
_WORD_EDGE = re.compile(r"\b")
_NAME_ENDS = re.compile(r"\b(?!['’])")
_ARTICLE = re.compile(r"^(?:the|an?|my|our) ")


@lru_cache(maxsize=1)
def sentences(story: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _SENTENCE.findall(story))))


def _worth(sentence: str) -> int:
    """How well a sentence would bear being quoted alone, days later. Particular things count, and filler does not."""
    if len(sentence) > LONGEST_LINE or sentence.isupper():
        return 0
    lower = sentence.lower()
    particular = set(_WORD.findall(lower)) - _PLAIN
    if len(particular) < 2:
        return len(particular)
    striking = min(2, len(_STRIKING.findall(lower)))
    return min(6, len(particular)) + 2 * striking - 3 * bool(_LEANS_ON_THE_LAST.match(lower))


def best_line(story: str) -> tuple[int, str]:
    """The worthiest sentence, after its worth; or 0 and nothing. Of equals, the first."""
    best = 0, ""
    for sentence in sentences(story):
        if (worth := _worth(sentence)) > best[0] and not _NOT_TO_QUOTE.search(sentence.lower()):
            best = worth, sentence
        if best[0] == _MOST_WORTH:
            break
    return best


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
    name = _ARTICLE.sub("", member.name.lower())
    story = story.lower()
    at = -1
    # A pattern for each name would take longer to compile than the rest of the turn takes.
    while member.kind != "ability" and (at := story.find(name, at + 1)) >= 0:
        end = at + len(name)
        if _WORD_EDGE.match(story, at) and _IS_GONE.match(story, end):
            return True
        if _BURIED.match(story, at) and _NAME_ENDS.match(story, end):
            return True
    return False
