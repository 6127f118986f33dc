"""Choosing a night's troubles and questions, from sparks.toml and from what the player has told us."""

import re
import zlib
from typing import Any

from engine.cards import RANK, SUIT, SUITS, Card
from engine.diary import Page
from engine.insomnia import conflict, night
from engine.insomnia.character import InsomniaDiary
from engine.insomnia.conflict import Terms
from engine.insomnia.table import Table
from templates import asking, gsm, naming
from templates.asking import Asker
from templates.insomnia.quoting import clipped
from templates.wording import phrase

TIERS = {"low": 3, "middling": 5, "high": 7}
"""The troubles of aces to fours, fives to nines and tens to kings, each with the Pain that suits it at a table."""

_OWN_TOPICS = (
    ("awake",),
    ("talent",),
    ("gone", "person", "power"),
    ("dread", "awake"),
    ("object", "ability", "talent"),
    ("power",),
    ("person", "gone", "awake"),
)
"""What the player's own trouble is about, night after night: the first of each row that the diary can fill."""
_NIGHTS_BETWEEN_ECHOES = 5


def heading(page: Page) -> str:
    return phrase("page.final") if page.final else phrase("insomnia.night", number=page.number)


def _pools() -> dict[str, Any]:
    return asking.pools("templates.insomnia")


def nightmare(diary: InsomniaDiary) -> dict[str, list[str]]:
    every: list[dict[str, list[str]]] = list(_pools()["nightmares"].values())
    return every[zlib.crc32(f"{diary.began} {diary.character.kept_awake_by}".encode()) % len(every)]


def nightmare_name(diary: InsomniaDiary) -> str:
    return nightmare(diary)["name"][0]


def _facts(diary: InsomniaDiary) -> dict[str, str]:
    character = diary.character
    return {
        "awake": clipped(character.kept_awake_by),
        "talent": clipped(character.exhaustion_talent),
        "power": clipped(character.madness_talent),
        "nightmare": nightmare_name(diary),
    }


class _Chooser:
    """A trouble's slot is its card and its topic, as in `9S awake`. A question's begins with `night` or `after`."""

    def __init__(self, diary: InsomniaDiary) -> None:
        self.diary = diary
        self.asker = Asker(diary)
        self._facts = _facts(diary)

    def put(self, slot: str, pool: list[str], **facts: str) -> str:
        if found := self.asker.ask(slot, pool, rest=asking.USUAL_REST, **self._facts | facts):
            self.asker.put(slot)
        return found

    def troubles(self) -> None:
        page = self.diary.page
        haunted = night.nightmare_card(page)
        for place, card in enumerate(page.cards):
            if _slot(self.asker.questions, card):
                continue
            if card == haunted:
                self.put(f"{card} nightmare", self._nightmare_trouble())
            elif haunted or place != page.hand // night.NIGHTMARE_EVERY % len(page.cards) or not self._own(card):
                tier = "low" if RANK[card] <= 4 else "middling" if RANK[card] <= 9 else "high"
                self.put(f"{card} {SUIT[card]}", _pools()["trouble"][SUIT[card]][tier])

    def _own(self, card: Card) -> bool:
        hand = self.diary.page.hand
        turn = hand - hand // night.NIGHTMARE_EVERY - 1
        pools = _pools()["trouble"]["own"]
        for topic in _OWN_TOPICS[turn % len(_OWN_TOPICS)]:
            is_ready = topic in self._facts or self.asker.has_fresh(pools[topic])
            if is_ready and self.put(f"{card} {topic}", pools[topic]):
                return True
        return False

    def _nightmare_trouble(self) -> list[str]:
        """It answers the last bout, unless its last visit did. Otherwise it comes a step nearer."""
        lines = nightmare(self.diary)
        hand = self.diary.page.hand
        answered = set[int]()
        for fought, _ in self.diary.character.bouts:
            if fought not in answered:
                answered.add(fought + night.NIGHTMARE_EVERY)
        if hand in answered:
            won = dict(self.diary.character.bouts)[hand - night.NIGHTMARE_EVERY]
            answers = lines["beaten" if won else "fed"]
            if self.asker.has_fresh(answers):
                return answers
        step = hand // night.NIGHTMARE_EVERY - 1 - sum(earlier < hand for earlier in answered)
        return [lines["nearer"][step % len(lines["nearer"])]]

    def without_cards(self) -> None:
        character = self.diary.character
        what = "gm" if character.is_gm else "crashed" if character.sheet.crashed else "table"
        self.put("night", _pools()["after"][what])

    def after(self, terms: Terms) -> None:
        """The one question that follows a roll."""
        slot = after_slot(self.diary)
        what = slot.split()[1]
        if slot in self.asker.questions:
            return
        if what in ("crash", "snap"):
            self.put(slot, _pools()["after"][what])
        elif mark := scene_reached(self.diary):
            self.put(slot, _pools()["scene"][str(mark)])
        elif not self._of_own_trouble(slot, terms) and not self._echo(terms):
            self.put(slot, self._of_dice(terms))

    def _of_own_trouble(self, slot: str, terms: Terms) -> bool:
        faced = _slot(self.asker.questions, self.diary.page.parts.get("faced", ""))
        topic = faced.partition(" ")[2]
        if topic not in ("nightmare", "awake", "person"):
            return False
        pool = _pools()[topic]["lost" if terms.roll.short_by else "won"]
        names = (naming.spoken("person", member.name) for member in self.diary.cast if member.kind == "person")
        named = [name for name in names if name.lower() in self.asker.questions[faced].lower()]
        return bool(self.put(slot, pool, **{"person": max(named, key=len)} if named else {}))

    def _echo(self, terms: Terms) -> bool:
        """Whether an older line, with a question about it, takes the place of the usual one on every channel."""
        rested = self.diary.page.number - self.diary.memory.quoted_on
        is_due = "echo" in self.asker.questions or rested >= _NIGHTS_BETWEEN_ECHOES
        if (
            not (is_due and self.diary.page.cards)
            or terms.roll.despair
            or not self.asker.echo("echo", _pools()["echo"]["own"])
        ):
            return False
        if is_textable := bool(self.asker.quote and gsm.survives(self.asker.quote.text)):
            self.asker.put("echo")
        return is_textable

    def _of_dice(self, terms: Terms) -> list[str]:
        rolled = terms.roll
        used = rolled.options
        turn = self.diary.page.hand + rolls_on(self.diary)
        pools = _pools()
        pool: list[str] = pools["lost" if rolled.short_by else "won"][rolled.dominant]
        if used.power and turn % 3:
            pool = pools["used"]["power"]
        elif (used.minor or used.major) and not rolled.short_by and turn % 4 == 2:
            pool = pools["used"]["talent"]
        return pool

    def final(self, ending: str) -> None:
        self.put(f"after {ending}", _pools()["final"][ending])
        if ending != "closed" and self.asker.ask("after cast", _pools()["final"]["remember"], rest=0):
            self.asker.put("after cast")


def ask(diary: InsomniaDiary) -> InsomniaDiary:
    """The diary with whatever its open page now calls for. Asking twice changes nothing."""
    character = diary.character
    page = diary.page
    if not page.played and all(_slots(diary).values()):
        return diary
    chooser = _Chooser(diary)
    if character.ending:
        chooser.final(character.ending)
    elif diary.ended:
        return diary
    elif character.last and rolls_on(diary):
        chooser.after(character.last)
    elif page.cards and not page.played:
        chooser.troubles()
        if page.hand == 1 and diary.memory.keeper:
            chooser.asker.echo("heir")
    elif any(told.facts.get("on") == "discipline" for told in page.events):
        chooser.put("after reflection", _pools()["after"]["reflect"])
    elif not page.cards and (character.seated or character.sheet.crashed):
        chooser.without_cards()
    return chooser.asker.diary


def chosen(diary: InsomniaDiary) -> dict[str, str]:
    """The open page's troubles and questions, by slot."""
    return asking.asking(ask(diary)).questions


def _slot(questions: dict[str, str], card: Card) -> str:
    return next((slot for slot in questions if slot.partition(" ")[0] == card), "")


def _slots(diary: InsomniaDiary) -> dict[Card, str]:
    """Each card's. It is empty if the card has no trouble yet."""
    found = {slot.partition(" ")[0]: slot for slot in asking.asking(diary).questions}
    return {card: found.get(card, "") for card in diary.page.cards}


def troubles(diary: InsomniaDiary) -> dict[Card, tuple[str, str]]:
    """Each card's topic and trouble."""
    diary = ask(diary)
    questions = asking.asking(diary).questions
    return {card: (slot.partition(" ")[2], questions.get(slot, "")) for card, slot in _slots(diary).items()}


def rolls_on(diary: InsomniaDiary) -> int:
    return sum(told.kind == "insomnia.dice" for told in diary.page.events)


def after_slot(diary: InsomniaDiary) -> str:
    """A page at a table may hold several rolls, and a changed choice may undo a Crash."""
    character = diary.character
    has_snapped = character.last and conflict.snapped(character.last)
    what = "crash" if character.sheet.crashed else "snap" if has_snapped else "roll"
    return f"after {what} {rolls_on(diary)}"


def scene_reached(diary: InsomniaDiary) -> int:
    """The mark of Dawn that tonight's win has passed, or 0."""
    dawn = diary.character.dawn
    gained = sum(int(str(told.facts["gained"])) for told in diary.page.events if told.kind == "insomnia.dawn")
    mark = dawn - dawn % night.DAWN_A_PAIN
    return mark if dawn - gained < mark < night.DAWN else 0


def answering(diary: InsomniaDiary, brief: bool) -> tuple[str, ...]:
    """The trouble that was faced, and the questions that the player has written under."""
    questions = asking.asking(diary).questions
    asked = [slot for slot in questions if slot.partition(" ")[0] in ("heir", "night", "echo", "after")]
    ending = [slot for slot in asked if slot in (f"after {diary.character.ending}", "after cast")]
    if diary.page.final:
        return tuple(questions[slot] for slot in ending)
    faced = _slot(questions, diary.page.parts.get("faced", ""))
    return asking.answered(diary, [faced, *(slot for slot in asked if slot not in ending)], brief, heading)


def offered(table: Table, player: int, pain: int) -> str:
    """A trouble that the GM may give a player. It draws on their talents, and on nothing that is private."""
    tier = min(TIERS, key=lambda name: abs(TIERS[name] - pain))
    pools = _pools()["trouble"]
    turn, beat = divmod(table.conflicts, 2)
    if tier == "middling" and not beat and player in table.talents:
        talent, power = map(clipped, table.talents[player])
        pool = pools["own"]["power" if turn % 2 else "talent"]
        line: str = pool[(turn // 2 + table.gm) % len(pool)]
        if set(re.findall(r"\{(\w+)\}", line)) <= {"talent", "power"}:
            # The table is told it inside quotation marks.
            return re.sub(r"\{(\w+)\}", lambda found: talent if found[1] == "talent" else power, line).replace('"', "'")
    pool = [line for suit in SUITS for line in pools[suit][tier] if "{" not in line] or [""]
    # The stride is prime, and a little over a suit's length, so that the suits take turns and no line comes early.
    return str(pool[(table.conflicts * 13 + table.gm) % len(pool)])


def parting(diary: InsomniaDiary) -> str:
    """The Nightmare's last line, if they played alone for long enough to meet it."""
    character = diary.character
    has_met = character.bouts or (character.dawn and diary.page.hand >= night.NIGHTMARE_EVERY)
    return nightmare(diary)[character.ending][0] if has_met else ""
