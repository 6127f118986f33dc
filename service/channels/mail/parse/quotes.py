"""Cutting the quoted thread out of a reply. Only what is shown to be a quote is cut."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from service.channels.mail.parse import attributions
from service.channels.mail.parse.attributions import Attribution
from service.channels.mail.parse.lines import Line, letters
from service.channels.mail.parse.originals import TELLING, Match, Originals

_GATEWAY_WARNING = re.compile(
    r"external (?:e-?mail|sender)|\[external\]|from outside (?:of )?(?:the|your|our) |don.t often get email from"
    r"|click (?:on )?(?:any )?links",
    re.IGNORECASE,
)
_LINES_OF_A_LETTER = 5
_REPLY_ADDRESS = re.compile(r"\+[0-9a-f]{24}@")


@dataclass(frozen=True, slots=True)
class Parties:
    """In lower case."""

    our_addresses: tuple[str, ...]
    player_address: str
    player_name: str
    follows_own_mail: bool
    """The headers show that it answers the player's own earlier mail, and not one of ours."""


def written(lines: Sequence[Line], originals: Originals, parties: Parties) -> list[list[Line]]:
    """The runs of lines that lie above, between and below the quotes. The first is empty if a quote comes first."""
    lines = originals.with_links_rejoined(lines)
    cut = _Cutter(lines, originals, parties).cut()
    pieces: list[list[Line]] = [[]]
    for is_cut, run in groupby(range(len(lines)), cut.__contains__):
        if not is_cut:
            pieces[-1] += [lines[at] for at in run]
        elif len(pieces) == 1 or any(not line.blank or line.images for line in pieces[-1]):
            pieces.append([])
    return pieces


class _Cutter:
    def __init__(self, lines: list[Line], originals: Originals, parties: Parties) -> None:
        self.lines = lines
        self.originals = originals
        self.parties = parties
        self.gone: set[int] = set()
        self._ours: Attribution | None = None
        self._matches: dict[range, Match] = {}

    def cut(self) -> set[int]:
        if self.originals.lost and self._cut_unknown_letter():
            return self.gone
        heads = self._proven_attributions()
        top = range(heads[0].start if heads else len(self.lines))
        if not heads:
            self._pieces_of_quote(top)
            if not self.gone:
                self._take(top, self.originals.whole_copy(self.lines, top), introduced=False)
        has_top = any(not self.lines[at].blank for at in top)
        nested_until = 0
        earlier_reply = False
        for head, span in self._with_spans(heads):
            self._cut_attribution(head)
            by_player = head is not self._ours and self._by_player(head)
            if head.start >= nested_until and self._is_marked(span) and by_player:
                nested_until = self._end_of_run(span.start, len(self.lines))
                self.gone.update(range(span.start, nested_until))
            if head.start < nested_until:
                self._pieces_of_quote(range(nested_until, span.stop))
            elif self._is_marked(span):
                self._marked(span)
            elif by_player:
                earlier_reply = True
                if has_top or span.stop < len(self.lines):
                    self.gone.update(span)
            else:
                found = self._match(span)
                self._take(span, found, introduced=True)
                if earlier_reply and found.ours:
                    self.gone.update(span if has_top else range(span.start, max(found.ours)))
        return self.gone

    def _cut_attribution(self, head: Attribution) -> None:
        self.gone.update(range(head.start + bool(head.before), head.stop))
        if head.before:
            self.lines[head.start] = replace(self.lines[head.start], text=head.before)

    def _cut_unknown_letter(self) -> bool:
        """With no words to match, cut what is introduced as ours: one marked quote, or all under a reply."""
        found = list(attributions.find(self.lines, self.parties.our_addresses, ()))
        marked = [head for head in found if self._is_marked(range(head.stop, len(self.lines)))]
        named = [head for head in found if self._names_us(head.whole)]
        long = [head for head in marked if len(self._run(range(head.stop, len(self.lines)))) >= _LINES_OF_A_LETTER]
        outermost = [head for head in long if not self.lines[head.start].depth] or long
        if not (head := next(iter([*named, *outermost[-1:]]), None)):
            return False
        span = range(head.stop, len(self.lines))
        if head in marked:
            self.gone.update(self._run(span))
            self._pieces_of_quote(range(self._run(span).stop, span.stop), introduced=True)
        elif head.before or any(not line.blank for line in self.lines[: head.start]):
            self.gone.update(span)
        self._cut_attribution(head)
        return True

    def _with_spans(self, heads: list[Attribution]) -> Iterator[tuple[Attribution, range]]:
        stops = [*(head.start for head in heads[1:]), len(self.lines)]
        return ((head, range(head.stop, stop)) for head, stop in zip(heads, stops, strict=False))

    def _proven_attributions(self) -> list[Attribution]:
        """A thread holds one mail of ours, under any earlier replies. Whatever else looks like mail is story."""
        addresses = [*self.parties.our_addresses, self.parties.player_address]
        found = list(self._with_spans(list(attributions.find(self.lines, addresses, self.originals.subjects))))
        ours, _ = max(
            ((head, span) for head, span in found if self._introduces_ours(head, span)),
            key=lambda pair: ((match := self._match(pair[1])).from_start, match.size, pair[0].start),
            default=(None, None),
        )
        self._ours = ours
        if ours:
            found = [(head, span) for head, span in found if head.start < ours.start]
            enclosing = self._enclosing(ours)
        else:
            enclosing = found[-1][1] if found and self.parties.follows_own_mail else range(0)
        replies = [head for head, span in found if self._by_player(head) and self._is_reply(head, span, enclosing)]
        return [*replies, ours] if ours else replies

    def _enclosing(self, ours: Attribution) -> range:
        """The quoted lines that lead down to our attribution, if it is itself quoted."""
        start = ours.start
        while start and self.lines[start].depth and self.lines[start - 1].depth:
            start -= 1
        return range(start, ours.start)

    def _introduces_ours(self, head: Attribution, span: range) -> bool:
        """Our words must stand under it. If it gives our address, a few of them will do, or an emptied quote."""
        found = self._match(span)
        names_us = self._names_us(head.author)
        if self._is_marked(span):
            if found.size >= TELLING or (found.from_start and found.to_end):
                return True
            return names_us and (bool(found.ours) or self.originals.hold(self.lines, self._run(span)))
        written = (at for at in span if letters(text := self.lines[at].text) and not _GATEWAY_WARNING.search(text))
        first = next(written, None)
        if names_us:
            return first is None or first in found.ours or (bool(found.ours) and self._shows_subject(head))
        return found.from_start and found.size >= TELLING and first in found.ours

    def _is_reply(self, head: Attribution, span: range, enclosing: range) -> bool:
        """An earlier reply went to a reply address, or encloses our mail, or is the one that this mail answers."""
        if _REPLY_ADDRESS.search(head.whole) and self._names_us(head.whole):
            return True
        if self._is_marked(span):
            return enclosing.start <= (self._first_line(span) or 0) < enclosing.stop
        return self.parties.follows_own_mail and (self._names_us(head.whole) or self._shows_subject(head))

    def _names_us(self, text: str) -> bool:
        return any(address in text for address in self.parties.our_addresses)

    def _shows_subject(self, head: Attribution) -> bool:
        return attributions.shows_subject(head.whole, self.originals.subjects)

    def _by_player(self, head: Attribution) -> bool:
        player = self.parties
        if "@" in head.author:
            return bool(re.search(rf"(?<![\w.+-]){re.escape(player.player_address)}", head.author))
        return bool(player.player_name and re.search(rf"\b{re.escape(player.player_name)}\b", head.author))

    def _first_line(self, span: range) -> int | None:
        return next((at for at in span if not self.lines[at].blank), None)

    def _is_marked(self, span: range) -> bool:
        return (first := self._first_line(span)) is not None and self.lines[first].depth > 0

    def _run(self, span: range) -> range:
        return range(span.start, self._end_of_run(span.start, span.stop))

    def _match(self, span: range) -> Match:
        """Our words in the quote that opens a span."""
        if span not in self._matches:
            marked = self._is_marked(span)
            self._matches[span] = self.originals.match(self.lines, self._run(span) if marked else span, marked)
        return self._matches[span]

    def _end_of_run(self, start: int, stop: int) -> int:
        """Where the next quotation ends: at its first line with no quote mark."""
        start = next((at for at in range(start, stop) if not self.lines[at].blank), stop)
        return next((at for at in range(start, stop) if not self.lines[at].depth), stop)

    def _marked(self, span: range) -> None:
        run = self._run(span)
        found = self._match(span)
        if found.ours:
            self._take(run, found, introduced=True)
        elif self.originals.hold(self.lines, run):
            self.gone.update(run)
        if not found.to_end:
            self._pieces_of_quote(range(run.stop, span.stop), introduced=True)

    def _pieces_of_quote(self, span: range, introduced: bool = False) -> None:
        """Cut each quotation that holds our words. Any other is part of the story."""
        for marked, group in groupby(span, lambda at: self.lines[at].depth > 0):
            places = list(group)
            run = range(places[0], places[-1] + 1)
            found = self.originals.match(self.lines, run, marked=True) if marked else Match()
            if found.size >= TELLING or (introduced and found.size > TELLING // 4):
                self._take(run, found, introduced=True)

    def _take(self, span: range, found: Match, introduced: bool) -> None:
        """Cut our lines and the trimmings around them, leaving whatever was typed among them."""
        if not found.ours:
            return
        first = min(found.ours)
        last = max(found.ours)
        ours = introduced
        depth = min(self.lines[at].depth for at in found.ours)
        for at in span:
            line = self.lines[at]
            if at in found.ours:
                ours = True
            elif 0 < line.depth < depth:
                ours = True  # An earlier reply, which quotes us in turn.
            elif _is_typed(line, found.symbols):
                ours = introduced and at < first and bool(_GATEWAY_WARNING.search(line.text))
            elif line.blank and at > last and not line.depth:
                ours = False
            if ours:
                self.gone.add(at)
            elif line.depth and depth:
                self.lines[at] = replace(line, text=line.bare, depth=0)


def _is_typed(line: Line, our_symbols: frozenset[str]) -> bool:
    return bool(line.images or letters(line.text)) or any(
        unicodedata.category(sign) == "So" and sign not in our_symbols for sign in line.text
    )
