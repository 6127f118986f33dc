from dataclasses import replace
from datetime import date
from random import Random

from engine import diary
from engine.chance import Stacked
from engine.insomnia.character import Character
from engine.insomnia.rulebook import Insomnia
from engine.insomnia.sheet import Pot, Sheet
from tests.room import code_in

RULES = Insomnia()
TODAY = date(2031, 3, 3)
HAND = "9S 2H KD"
"""Pain 6, 2 and 8."""
ANSWERS = ("A call I let ring", "running", "I walk through mirrors", "2 fight 1 flight")


def faces(typed):
    """Dice written as "644 5 5221", a pool to a word."""
    return [int(face) for face in typed if face.isdigit()]


class Loaded(Stacked):
    """Has exactly these dice, and fails a test that rolls any more."""

    def __init__(self, dice="", cards=HAND):
        super().__init__(Random(1))
        self.stack(cards.split(), faces(dice))
        self.left = len(faces(dice))

    def dice(self, count):
        self.left -= count
        assert self.left >= 0, "more dice were rolled than expected"
        return super().dice(count)


def sheet(**changes):
    return Sheet(**{"fight": 2} | changes)


def insomniac(name="Mara", despair=0, hope=0, dawn=0, crashes=0, hand=HAND, **changes):
    character = Character("a call", "running", "mirrors", sheet(**changes), Pot(despair, hope), dawn, crashes)
    return diary.begin(RULES, name, character, (), TODAY, Loaded(cards=hand)).diary


def written(book):
    return replace(book, page=replace(book.page, written=10))


def join(person, name="Mara", hand=HAND):
    return person.join(hand, name, ANSWERS, word="JOIN INSOMNIA")


def numbers(person, *names):
    found = person.diary
    return tuple(found[name] for name in names)


def rolling(person, text, dice):
    person.room.stack(dice=faces(dice))
    return person.say(text)


def scenes(person):
    return "\n".join(scene for page in person.diary["pages"] for scene in page["scenes"])


class Party:
    """A GM who keeps a Dark Diaries diary by text, Mara by text, and Ilse by mail."""

    def __init__(self, room):
        self.room = room
        self.gm, self.mara, self.ilse = room.phone().join(name="Gee"), join(room.phone()), join(room.mailbox(), "Ilse")
        self.code = code_in(self.gm.say("TABLE"))
        for player in (self.mara, self.ilse):
            player.say(f"JOIN {self.code}")

    def conflict(self, roll, dice, settle="SETTLE"):
        """One of Mara's, whose last pool is Pain."""
        self.gm.say(f"PAIN {len(dice.split()[-1])} Mara: Something comes.")
        rolling(self.mara, roll, dice)
        return self.gm.say(settle) if settle else ""
