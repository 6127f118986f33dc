"""Learning what a player's mail programs add under their words, and taking it off.

Habits hold digests only, since a block that might have been a signature may be story.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Self

from service.channels.mail.parse import footers
from service.channels.mail.parse.lines import Line, ends_a_sentence, letters, unwrap, without_links

_MOST_LINES = 40
_MOST_REMEMBERED = 60
_LINES_OF_A_JOIN = 4
_SENT_WITH = re.compile(
    r"(?=.*\b(?i:sent|secured|gesendet|envoyé|enviado|inviato|verzonden|verstuurd|skickat|wysłane|отправлено)\b)"
    r"(?=.*(?:\w ?Mail\b|Android|iOS|iPhone|iPad|Outlook|Thunderbird)).{0,150}"
)
"""Like a mail program's footer, in words that a story could use too."""
_CONTACT = re.compile(r"\w@\w|www\.|https?://|\+\d[\d ()-]{8}|\d{3}[). -]+\d{3}[. -]\d{4}")
_DISCLAIMER = re.compile(r"confidential|intended recipient|virus-free|antivirus", re.IGNORECASE)
_MARKS = re.compile(
    r"\W*(?:\d[.)] ?)?(?:(?:highlight|pen|pencil)\W+)?(?:[2-5] ?[a-d]\b|(?:spade|club|heart|diamond)s?\b)|.*[♠♣♥♦]"
    r"|\W*(?:\d\W*)?(?:avoid|sacrifice|advantage|acquisition|highlight|pen|pencil|fight|flight)\b",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"(?:hi|hello|hey|(?:good )?(?:morning|afternoon|evening))(?: there| again)?[,!.]?"
    r"|(?:hi|hello|hey|dear) [\w ]{1,30},",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:(?:with )?(?:(?:kind(?:est)?|best|warm(?:est)?) )?regards|(?:with )?best wishes|yours (?:sincerely|faithfully)"
    r"|sincerely(?: yours)?),?|(?:best|all the best|cheers|(?:many )?thanks|thank you|yours(?: truly)?"
    r"|(?-i:Warmly|Fondly|Love|Take care|Good ?night|Until tomorrow)),",
    re.IGNORECASE,
)
"""It leads into a signature, and would be left hanging without it."""
_LOGO_NAME = re.compile(r"logo|signature|^image0\d\d\.|^outlook-", re.IGNORECASE)


@dataclass
class Habits:
    signatures: list[str] = field(default_factory=list)
    maybe: dict[str, str] = field(default_factory=dict)
    """Blocks that become signatures if they come again under other words, each with the words that it was under."""
    on_trial: str = ""
    """What stood under JOIN. It counts as a signature until a set-up answer shows better."""
    clients: list[str] = field(default_factory=list)
    """The mail programs that set-up answers came from, whose footers are therefore known."""
    pictures: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, kept: str) -> Self:
        return cls(**json.loads(kept or "{}"))

    def dump(self) -> str:
        return json.dumps({name: _newest(value) for name, value in vars(self).items()}, separators=(",", ":"))

    def is_logo(self, name: str, data: bytes, in_signature: bool) -> bool:
        """Whether an inline picture is part of a signature, and has come before."""
        if not in_signature and not _LOGO_NAME.search(name):
            return False
        seen = (picture := digest(data)) in self.pictures
        _note(self.pictures, picture)
        return seen


def _newest(value: str | list[str] | dict[str, str]) -> str | list[str] | dict[str, str]:
    if isinstance(value, dict):
        return dict(list(value.items())[-_MOST_REMEMBERED:])
    return value[-_MOST_REMEMBERED:]


def _note(known: list[str], item: str) -> None:
    known[:] = [*(other for other in known if other != item), item]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _print(lines: list[Line]) -> str:
    """The same for a block in HTML and in plain text, however it is wrapped."""
    return digest(re.sub(r"[\s*<>]+", "", "".join(without_links(line.text) for line in lines)).encode())


def _filled(lines: list[Line]) -> list[int]:
    return [at for at, line in enumerate(lines) if not line.blank]


def _tails(lines: list[Line]) -> Iterator[int]:
    """Where a signature could begin, the longest first."""
    size = 0
    starts = []
    for at in reversed(_filled(lines)[-_MOST_LINES:]):
        if (size := size + len(lines[at].text)) > 4000:
            break
        starts.append(at)
    return reversed(starts)


def _is_prose(block: list[Line]) -> bool:
    """Whether a block opens as writing does, and not as a name and address do."""
    first = next((line.text.strip() for line in unwrap(block) if letters(line.text)), "")
    return not first or ends_a_sentence(first) or len(first) > 100


def _has_writing(block: list[Line]) -> bool:
    """Whether any line could be story, even one typed in haste with no capital or full stop."""
    rows = [text for line in block if letters(text := line.text.strip()) and not _CONTACT.search(text)]
    return _is_prose(block) or any(
        ends_a_sentence(row) or row[0].islower() or sum(word.islower() for word in row.split()) > 1 for row in rows
    )


def _footer(block: list[Line]) -> str:
    """A block's text, less any delimiter, if it is one line or one that was wrapped."""
    filled = [line for line in block if not line.blank and line.text.strip() != "--"]
    rows = unwrap(filled) if len(filled) == 2 else filled
    return without_links(rows[0].text).strip(" <>") if len(rows) == 1 else ""


def without_footers(lines: list[Line]) -> list[Line]:
    """Less the stock lines at their end, for a writer of whom nothing is known."""
    lines = lines[: footers.start(lines, "scanners")]
    return lines[: footers.start(lines, "apps")]


class Trimmer:
    """Takes the signature off one mail, and learns from it."""

    def __init__(self, habits: Habits, client: str, writer: str) -> None:
        self.habits = habits
        self.client = client
        self.writer = writer
        """The name in the From line."""
        self.removed: list[Line] = []
        self._used: set[str] = set()

    def story(self, pieces: list[list[Line]]) -> list[Line]:
        """Join the pieces of a reply. A signature can end the last of them or the one above the quote, once."""
        first, *later = map(self._unscanned, pieces)
        pieces = [first, *(piece for piece in later if any(not line.blank or line.images for line in piece))]
        above = [line for piece in pieces[:-1] for line in piece]
        pieces[-1] = self._trim(pieces[-1], above)
        if len(pieces) > 1:
            start = self._known(first)
            start = self._stock(first) if start is None and not self._used else start
            pieces[0] = first if start is None else self._remove(first, start)
        return [line for piece in pieces for line in (*unwrap(piece), Line())]

    def answer(self, pieces: list[list[Line]]) -> list[Line]:
        """The short answer to a set-up question. What stands under it is a signature if it comes again."""
        self.habits.on_trial = ""
        pieces = [piece for piece in map(self._unscanned, pieces) if _filled(piece)] or [[]]
        for piece in pieces[1:]:
            self._suspect(piece, list(_tails(piece)), None)
        had_answered = self.client in self.habits.clients
        lines = pieces[0]
        self._suspect(lines, [at for at in _tails(lines) if at >= _end_of_answer(lines)], None)
        if len(own := without_footers(lines)) < len(lines):
            cards = [at for at in _tails(own) if at >= _end_of_answer(own) and _has_contact(own[at:])]
            self._suspect(own, cards, None)
        lines = self.story(pieces)
        _note(self.habits.clients, self.client)
        filled = _filled(lines)
        if len(filled) > 1 and _GREETING.fullmatch(lines[filled[0]].text.strip()):
            lines = lines[filled[1] :]
        first = next((line.text for line in lines if not line.blank), "")
        end = _end_of_answer(lines)
        is_long = len(first.split()) > 4 and not _MARKS.match(first)
        has_story = bool(_filled(lines[end:])) and _is_prose(lines[end:])
        # The signature of a client that has answered before is known, and already off.
        return lines if had_answered and (is_long or has_story) else lines[:end]

    def under_join(self, lines: list[Line], is_join: Callable[[str], object]) -> None:
        asked = [at for at in _filled(lines)[:_LINES_OF_A_JOIN] if is_join(lines[at].text)]
        lines = self._unscanned(lines[max(asked, default=-1) + 1 :])
        if _filled(lines):
            self.habits.on_trial = _print(lines)
            self.habits.maybe[self.habits.on_trial] = ""

    def _unscanned(self, lines: list[Line]) -> list[Line]:
        """Less a virus scanner's footer, unless that was learned as the end of a longer signature."""
        lines = lines[footers.end_of_banner(lines) :]
        start = footers.start(lines, "scanners")
        if (
            start is None
            or _is_introduced(lines, start)
            or ((known := self._known(lines)) is not None and known < start)
        ):
            return lines
        self.removed += lines[start:]
        return lines[:start]

    def _stock(self, lines: list[Line]) -> int | None:
        """From a client that added none to set-up answers, a footer that the story introduces is part of it."""
        start = footers.start(lines, "apps")
        if start is None or (self.client in self.habits.clients and _is_introduced(lines, start)):
            return None
        # A phone's own line may stand straight above its mail program's.
        above = footers.start(lines[:start], "apps") if start and not lines[start - 1].blank else None
        return start if above is None or _print(lines[above:start]) == _print(lines[start:]) else above

    def _trim(self, lines: list[Line], above: list[Line]) -> list[Line]:
        start = self._known(lines)
        if start is None:
            found = (self._evident(lines, above), self._stock(lines))
            start = min((at for at in found if at is not None), default=None)
        if start is None:
            self._suspect(lines, self._likely(lines, above), above)
            start = self._known(lines)
        if start is None:
            return lines
        is_stock = start == footers.start(lines, "apps")
        lines = self._remove(lines, start)
        # A card of their own may stand above the phone's line.
        cards = [at for at in self._likely(lines, above) if _has_contact(lines[at:])] if is_stock else []
        self._suspect(lines, cards, above)
        card = self._known(lines) if cards else None
        return self._remove(lines, card) if card is not None and card in cards else lines

    def _remove(self, lines: list[Line], start: int) -> list[Line]:
        self._used.add(found := _print(lines[start:]))
        _note(self.habits.signatures, found)
        above = _filled(lines[:start])
        if len(above) > 1 and _CLOSING.fullmatch(lines[above[-1]].text.strip()) and not lines[above[-1]].images:
            start = above[-1]
        self.removed += lines[start:]
        return lines[:start]

    def _known(self, lines: list[Line]) -> int | None:
        known = {*self.habits.signatures, self.habits.on_trial} - self._used - {""}
        return next((at for at in _tails(lines) if _print(lines[at:]) in known), None) if known else None

    def _evident(self, lines: list[Line], above: list[Line]) -> int | None:
        """A signature that is plain at first sight. People do type inside the marked block, so a mark is not enough."""
        first = next(iter(_filled(lines)), None)
        has_above = bool(_filled(above))
        typed_inside = False
        for at in _tails(lines):
            line = lines[at]
            block = lines[at:]
            marked = all(other.signature or other.blank for other in block)
            if not typed_inside and (marked or (has_above and at == first and line.text == "-- ")):
                typed_inside = (at == first and not has_above) or _has_writing(block)
                if not typed_inside:
                    return at
            if at and lines[at - 1].blank and not _is_introduced(lines, at) and self._is_own_card(block):
                return at
        return None

    def _is_own_card(self, block: list[Line]) -> bool:
        """The writer's full name, over nothing but a title, a firm, a number and the like."""
        if " " not in self.writer or not block[0].text.casefold().startswith(self.writer.casefold()):
            return False
        filled = _filled(own := without_footers(block))
        return len(filled) > 1 and len(filled) == filled[-1] + 1 and not _has_writing(own)

    def _likely(self, lines: list[Line], above: list[Line]) -> list[int]:
        """Where blocks begin that have more of a signature about them than being last."""
        first = next(iter(_filled(lines)), None)
        stock = footers.start(lines, "apps")
        likely = []
        for at in _tails(lines):
            block = lines[at:]
            text = " ".join(line.text for line in block)
            below = at == first and len(letters("".join(line.text for line in above))) > 10
            if (
                all(line.signature or line.blank for line in block)
                or at == stock
                or _SENT_WITH.fullmatch(_footer(block))
                or (lines[at].text == "-- " and (below or not _is_prose(block)))
                or (below and (_DISCLAIMER.search(text) or (len(_filled(block)) > 1 and not _is_prose(block))))
                or (at and lines[at - 1].blank and _is_address_card(block, text))
            ):
                likely.append(at)
        return likely

    def _suspect(self, lines: list[Line], starts: list[int], above: list[Line] | None) -> None:
        """Note these tails, and learn the longest that has come before under other words.

        Under set-up answers, which have no `above`, any repeat counts: every answer may be AUTO.
        """
        for at in starts:
            block = _print(lines[at:])
            words = _print([*(above or []), *lines[:at]])
            came_before = block in self.habits.maybe
            if self.habits.maybe.setdefault(block, words) != words or (came_before and above is None):
                _note(self.habits.signatures, block)
                return


def _is_introduced(lines: list[Line], start: int) -> bool:
    """Whether the words above end as `The last line read:` does."""
    above = next((line for line in reversed(lines[:start]) if not line.blank or line.images), Line())
    return not above.images and above.text.rstrip().endswith((":", "：")) and len(above.text.split()) > 2


def _has_contact(block: list[Line]) -> bool:
    return any(_CONTACT.search(line.text) for line in block)


def _is_address_card(block: list[Line], text: str) -> bool:
    filled = _filled(block)
    return len(filled) == filled[-1] + 1 > 1 and bool(_CONTACT.search(text)) and not _is_prose(block)


def _end_of_answer(lines: list[Line]) -> int:
    """After the first line, any further marks, and any line that carries the answer on."""
    filled = _filled(lines)
    if not filled:
        return 0
    end = filled[0] + 1
    for at in filled[1:]:
        text = lines[at].text.strip()
        last = lines[end - 1].text.strip()
        runs_on = at == end and (text[0].islower() or last.endswith(",") or (last[0].isdigit() and " " not in text))
        if lines[at].signature or text == "--" or not (_MARKS.match(text) or (runs_on and not _CONTACT.search(text))):
            break
        end = at + 1
    return end
